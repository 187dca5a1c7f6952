// Small packages, and settings that make the installer look only at them.
import { zipSync } from 'fflate';
import { vi } from 'vitest';
import { newFolder } from './folders.js';

/** A wheel with one module, by its file name. */
export function wheel(
  name: string,
  version = '9',
  code = '',
  requires: string[] = [],
): Record<string, Buffer> {
  const info = `${name}-${version}.dist-info`;
  const needs = requires.map((line) => `Requires-Dist: ${line}\n`).join('');
  const files = {
    [`${name}.py`]: code,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${needs}`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${info}/RECORD`]: [`${name}.py`, ...['METADATA', 'WHEEL', 'RECORD'].map((file) => `${info}/${file}`)]
      .map((path) => `${path},,\n`)
      .join(''),
  };
  const zip = zipSync(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])),
  );
  return { [`${name}-${version}-py3-none-any.whl`]: Buffer.from(zip) };
}

/** A home folder of our own, in which only these settings hold. */
export function useHome(files: Record<string, string | Buffer>): string {
  const home = newFolder(files, 'home');
  for (const name of Object.keys(process.env))
    if (/^(PIP_|UV_|XDG_|NETRC)/.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home);
  return home;
}
