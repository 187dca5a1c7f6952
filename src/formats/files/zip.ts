// Reads single members of a zip file, in Deflate or in the Zstandard that Inspect now writes.
import { buffer } from 'node:stream/consumers';
import { crc32, inflateRawSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import yauzl from 'yauzl';
import { messageOf } from '../../core/errors.js';
import { faultIn } from './fault.js';
import { type InputFile, MAX_FILE_MB } from './input-file.js';

const MAX_UNPACKED_MB = 4000;

export interface Zip {
  names: string[];
  /** Refuses before it unpacks anything if these members are too large. */
  checkSize(names: string[]): void;
  read(name: string): Promise<Buffer>;
}

function unzstd(packed: Buffer, size: number): Buffer {
  const whole = Buffer.alloc(size);
  let done = 0;
  const stream = new Decompress((chunk) => {
    whole.set(chunk, done);
    done += chunk.length;
  });
  stream.push(packed, true);
  return whole;
}

const METHODS: Record<number, (packed: Buffer, size: number) => Buffer> = {
  0: (packed) => packed,
  8: (packed, size) => inflateRawSync(packed, { maxOutputLength: size + 1 }),
  93: unzstd,
};

export async function openZip({ path, bytes }: InputFile): Promise<Zip> {
  const damaged = (error: unknown): never => {
    throw faultIn(path, `the archive is damaged or cut short (${messageOf(error)}). Copy it again.`);
  };
  const zip = await yauzl.fromBufferPromise(bytes, { lazyEntries: true }).catch(damaged);
  // Of two members with one name, the later replaces the earlier.
  const members = new Map<string, yauzl.Entry>();
  await (async () => {
    for await (const entry of zip.eachEntry()) members.set(entry.fileName, entry);
  })().catch(damaged);
  const sizeOf = (name: string): number => (members.get(name)?.uncompressedSize ?? 0) / 2 ** 20;
  const checkSize = (names: string[]): void => {
    if (
      names.some((name) => sizeOf(name) > MAX_FILE_MB) ||
      names.reduce((all, name) => all + sizeOf(name), 0) > MAX_UNPACKED_MB
    )
      throw faultIn(
        path,
        `it unpacks to more than the limit of ${MAX_FILE_MB} MB a member or ${MAX_UNPACKED_MB} MB in all.`,
      );
  };
  const unpack = async (entry: yauzl.Entry): Promise<Buffer> => {
    const method = METHODS[entry.compressionMethod];
    if (!method) throw new Error(`${entry.fileName} has compression method ${entry.compressionMethod}`);
    const packed = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
    const content = method(packed, entry.uncompressedSize);
    if (crc32(content) !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
    return content;
  };
  return {
    names: [...members.keys()],
    checkSize,
    read(name) {
      checkSize([name]);
      return unpack(members.get(name) as yauzl.Entry).catch(damaged);
    },
  };
}
