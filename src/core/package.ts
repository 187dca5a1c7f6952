import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from './errors.js';

const root = fileURLToPath(new URL('../..', import.meta.url));

/** The path of a file that ships with the package. It is the same whether this code runs from src/ or from dist/. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

const ownPackage = (): { version: string; peerDependencies: Record<string, string> } =>
  JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));

export const packageVersion = (): string => ownPackage().version;

/**
 * Checks that optional packages are installed.
 * Most users have no queue or bucket, so the packages for those features are not installed by default.
 */
export function checkInstalled(flag: string, ...names: string[]): void {
  const folders = createRequire(import.meta.url).resolve.paths('any') ?? [];
  const missing = names.filter((name) => !folders.some((folder) => existsSync(join(folder, name))));
  if (missing.length === 0) return;
  const wanted = missing.map((name) => `${name}@${ownPackage().peerDependencies[name]?.slice(1)}`).join(' ');
  throw new InputError(
    `${flag} needs ${missing.join(' and ')}, which ${missing.length > 1 ? 'are' : 'is'} not installed. Run "npm install ${wanted}" in the folder where you installed breakpoint-workbench. Add --global if you installed it globally.`,
  );
}
