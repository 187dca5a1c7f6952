import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { extract } from 'tar';
import { sum } from '../../core/collections.js';
import { InputError, messageOf } from '../../core/errors.js';
import { zipMembers } from '../../core/zip.js';
import { findProgram } from '../../sandbox/programs.js';

const MAX_BYTES = 2 * 2 ** 30;
const TOO_LARGE = 'it unpacks to more than the limit of 2 GB';

/** Formats that Node cannot read: their first bytes in hex, their program, and their module in Python. */
const COMPRESSIONS = [
  { start: '425a68', program: 'bzip2', module: 'bz2' },
  { start: 'fd377a585a00', program: 'xz', module: 'lzma' },
  { start: '5d0000', program: 'xz', module: 'lzma' },
];

/** As in pip, a file can be run if the archive lets anybody run it. Its other permissions are not kept. */
const plainMode = (mode: number): number => (mode & 0o111 ? 0o755 : 0o644);

async function unzip(content: Buffer, folder: string): Promise<void> {
  const members = await zipMembers(content);
  if (sum([...members.values()].map(({ size }) => size)) > MAX_BYTES) throw new Error(TOO_LARGE);
  for (const [name, member] of members) {
    const target = resolve(folder, name);
    const isFolder = name.endsWith('/');
    if (!target.startsWith(`${folder}/`) && !(isFolder && target === folder))
      throw new Error(`it contains the path ${name}, which points outside the archive`);
    mkdirSync(isFolder ? target : dirname(target), { recursive: true });
    const isRegular = (member.mode & 0o170000) === 0o100000;
    if (!isFolder)
      writeFileSync(target, await member.read(), { mode: plainMode(isRegular ? member.mode : 0) });
  }
}

/** Writes a tar archive to `file`, in a form that Node can read. */
async function writeTar(content: Buffer, file: string): Promise<void> {
  const compression = COMPRESSIONS.find(({ start }) => content.toString('hex', 0, 6).startsWith(start));
  if (!compression) return writeFileSync(file, content);
  const { program, module } = compression;
  const script = `import ${module}, shutil, sys; shutil.copyfileobj(${module}.open(sys.stdin.buffer), sys.stdout.buffer)`;
  // Node drops the output of a child that ends before anything reads it, so we must not wait after starting it.
  const output = await open(file, 'w');
  const child = findProgram(program) ? spawn(program, ['-dc']) : spawn('python3', ['-I', '-c', script]);
  const ended = new Promise((done) => child.on('error', done).on('close', done));
  child.stdin.on('error', () => {}).end(content);
  child.stderr.resume();
  try {
    let size = 0;
    for await (const chunk of child.stdout as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Error(TOO_LARGE);
      await output.appendFile(chunk);
    }
    if ((await ended) !== 0) throw new Error(`it is damaged, or the program ${program} is not installed`);
  } finally {
    child.kill();
    await output.close();
  }
}

async function untar(content: Buffer, folder: string): Promise<void> {
  const file = `${folder}.tar`;
  await writeTar(content, file);
  let size = 0;
  extract({
    file,
    cwd: folder,
    sync: true,
    preserveOwner: false,
    filter(_path, entry) {
      entry.mode = plainMode(entry.mode ?? 0);
      size += entry.size;
      return size <= MAX_BYTES;
    },
  });
  if (size > MAX_BYTES) throw new Error(TOO_LARGE);
}

/** Unpacks a source distribution or a wheel, and returns the project's folder. Nothing is written outside `scratch`. */
export async function unpack(filename: string, content: Buffer, scratch: string): Promise<string> {
  const folder = join(scratch, 'unpacked');
  mkdirSync(folder);
  try {
    const isZip = /\.(zip|whl)$/i.test(filename) || content.toString('latin1', 0, 4) === 'PK\x03\x04';
    await (isZip ? unzip : untar)(content, folder);
  } catch (error) {
    throw new InputError(
      `Cannot unpack ${filename}: ${messageOf(error)}. Add the project from a folder or git URL.`,
    );
  }
  // The archivers of macOS put files of their own next to the project's folder.
  const [only, ...others] = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !/^(__MACOSX|\._.*)$/.test(name),
  );
  const isWrapped = only?.isDirectory() && others.length === 0 && !filename.endsWith('.whl');
  return only && isWrapped ? join(folder, only.name) : folder;
}
