// Writes the files and folders of an export.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { draftPath } from '../store/atomic.js';
import { EXPORT_MARKER as MARKER } from '../store/outputs.js';

export function writeInto(folder: string, path: string, content: string | Buffer, mode = 0o644): void {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content, { mode });
}

export const asJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
export const asJsonLines = (values: unknown[]): string =>
  values.map((value) => `${JSON.stringify(value)}\n`).join('');

const hashOfFiles = (folder: string): string =>
  hashBytes(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== MARKER && !entry.parentPath.includes('__pycache__'))
      .map(
        ({ parentPath, name }) =>
          `${join(parentPath, name).slice(folder.length)} ${hashBytes(readFileSync(join(parentPath, name)))}`,
      )
      .sort()
      .join('\n'),
  );

export function checkReplaceable(folder: string): void {
  const present = statSync(folder, { throwIfNoEntry: false });
  if (!present || (present.isDirectory() && readdirSync(folder).length === 0)) return;
  const marker = join(folder, MARKER);
  if (present.isDirectory() && existsSync(marker) && readFileSync(marker, 'utf8') === hashOfFiles(folder))
    return;
  throw new InputError(
    `${folder} ${present.isDirectory() ? 'holds files that were not written by an export, or that have been edited' : 'is a file, but this format writes a folder'}. Give --out a new folder.`,
  );
}

/** Writes the whole folder or nothing. A folder with files is replaced only if it is an unchanged earlier export. */
export async function writeFolder(
  given: string,
  fill: (folder: string) => Promise<void> | void,
): Promise<void> {
  const folder = resolve(given);
  checkReplaceable(folder);
  const draft = draftPath(folder);
  mkdirSync(draft, { recursive: true });
  try {
    await fill(draft);
    writeFileSync(join(draft, MARKER), hashOfFiles(draft));
    rmSync(folder, { recursive: true, force: true });
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
