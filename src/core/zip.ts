// Reads individual files (members) from a zip archive. They may be compressed with Deflate or Zstandard.
import { buffer } from 'node:stream/consumers';
import { inflateRawSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import yauzl from 'yauzl';

export interface ZipMember {
  /** The unpacked size in bytes. Reading fails if the member unpacks to more than this. */
  size: number;
  crc32: number;
  /** The Unix file type and permissions, or 0 if the archive has none. */
  mode: number;
  read(): Promise<Buffer>;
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

/**
 * The members of a zip file, by name. If two members have the same name, the later one is kept.
 * A name can be any path, so check it before you use it.
 */
export async function zipMembers(bytes: Buffer): Promise<Map<string, ZipMember>> {
  // Python can import from a zip file that has extra bytes at its end. yauzl rejects such a file, so we cut them off.
  const last = bytes.lastIndexOf('PK\x05\x06');
  const whole = last < 0 ? bytes : bytes.subarray(0, last + 22 + bytes.readUInt16LE(last + 20));
  const zip = await yauzl.fromBufferPromise(whole, {
    lazyEntries: true,
    decodeStrings: false,
    validateEntrySizes: false,
  });
  const members = new Map<string, ZipMember>();
  for await (const entry of zip.eachEntry()) {
    const name = yauzl.getFileNameLowLevel(
      entry.generalPurposeBitFlag,
      entry.fileNameRaw,
      entry.extraFields,
      false,
    );
    const read = async (): Promise<Buffer> => {
      const method = METHODS[entry.compressionMethod];
      if (!method) throw new Error(`${name} has compression method ${entry.compressionMethod}`);
      const packed = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
      return method(packed, entry.uncompressedSize);
    };
    const mode = entry.externalFileAttributes >>> 16;
    members.set(name, { size: entry.uncompressedSize, crc32: entry.crc32, mode, read });
  }
  return members;
}
