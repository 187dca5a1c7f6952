import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { extract } from 'tar';
import { sum } from '../../core/collections.js';
import { InputError, messageOf } from '../../core/errors.js';
import { zipMembers } from '../../core/zip.js';

const MAX_BYTES = 2 * 2 ** 30;

/** Unpacks a .tar.gz, .zip or wheel, and returns the project's folder. Nothing is written outside `scratch`. */
export async function unpack(filename: string, content: Buffer, scratch: string): Promise<string> {
  const folder = join(scratch, 'unpacked');
  mkdirSync(folder);
  let size = 0;
  const fits = (bytes: number): boolean => {
    size += bytes;
    return size <= MAX_BYTES;
  };
  try {
    if (/\.(zip|whl)$/i.test(filename)) {
      const members = await zipMembers(content);
      for (const [name, member] of fits(sum([...members.values()].map(({ size }) => size))) ? members : []) {
        const target = resolve(folder, name);
        if (!target.startsWith(`${folder}/`))
          throw new Error(`it contains the path ${name}, which points outside the archive`);
        mkdirSync(name.endsWith('/') ? target : dirname(target), { recursive: true });
        if (!name.endsWith('/')) writeFileSync(target, await member.read());
      }
    } else {
      const file = join(scratch, 'archive');
      writeFileSync(file, content);
      extract({
        file,
        cwd: folder,
        sync: true,
        preserveOwner: false,
        filter: (_path, entry) => fits(entry.size),
      });
    }
    if (size > MAX_BYTES) throw new Error('it unpacks to more than the limit of 2 GB');
  } catch (error) {
    throw new InputError(
      `Cannot unpack ${filename}: ${messageOf(error)}. Add the project from a folder or git URL.`,
    );
  }
  const [only, ...others] = readdirSync(folder, { withFileTypes: true });
  const isWrapped = only?.isDirectory() && others.length === 0 && !filename.endsWith('.whl');
  return only && isWrapped ? join(folder, only.name) : folder;
}
