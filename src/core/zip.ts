// Reads single members of a zip file, in Deflate or in Zstandard.
import { buffer } from 'node:stream/consumers';
import { inflateRawSync } from 'node:zlib';
import { Decompress } from 'fzstd';
import yauzl from 'yauzl';

export interface ZipMember {
  /** Once unpacked, in bytes. A member that would unpack to more is refused. */
  size: number;
  crc32: number;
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

/** By name. Of two members with one name, the later replaces the earlier. A name may be any path, so never trust it. */
export async function zipMembers(bytes: Buffer): Promise<Map<string, ZipMember>> {
  // Python imports from a zip that has bytes after its last record, and yauzl would refuse it.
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
    members.set(name, { size: entry.uncompressedSize, crc32: entry.crc32, read });
  }
  return members;
}
