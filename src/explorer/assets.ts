// The built files of the page. They are read once at startup, so a request can never choose a path on disk.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { BreakpointError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { Reply } from './reply.js';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain; charset=utf-8',
};

export function loadAssets(): Map<string, Reply> {
  const folder = packagePath('dist/explorer/page');
  if (!existsSync(join(folder, 'index.html')))
    throw new BreakpointError(`The page is missing from ${folder}. Build it with "npm run build".`);
  return new Map(
    readdirSync(folder).map((name) => [
      name === 'index.html' ? '/' : `/${name}`,
      {
        type: TYPES[extname(name)] ?? 'application/octet-stream',
        body: readFileSync(join(folder, name)),
        isImmutable: /-[A-Z0-9]{8}\./.test(name),
      },
    ]),
  );
}
