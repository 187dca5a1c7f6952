// A zip file that a user gave, with limits on what it unpacks to.

import { crc32 } from 'node:zlib';
import { sum } from '../../core/collections.js';
import { messageOf } from '../../core/errors.js';
import { type ZipMember, zipMembers } from '../../core/zip.js';
import { faultIn } from './fault.js';
import { type InputFile, MAX_FILE_MB } from './input-file.js';

const MAX_UNPACKED_MB = 4000;

export interface Zip {
  names: string[];
  /** Throws if these files in the archive are too large. It unpacks nothing. */
  checkSize(names: string[]): void;
  read(name: string): Promise<Buffer>;
}

export async function openZip({ path, bytes }: InputFile): Promise<Zip> {
  const damaged = (error: unknown): never => {
    throw faultIn(path, `the archive is damaged or cut short (${messageOf(error)}). Copy it again.`);
  };
  const members = await zipMembers(bytes).catch(damaged);
  const sizeOf = (name: string): number => (members.get(name)?.size ?? 0) / 2 ** 20;
  const checkSize = (names: string[]): void => {
    const sizes = names.map(sizeOf);
    if (sizes.some((size) => size > MAX_FILE_MB) || sum(sizes) > MAX_UNPACKED_MB)
      throw faultIn(
        path,
        `it unpacks to more than the limit of ${MAX_FILE_MB} MB for one file or ${MAX_UNPACKED_MB} MB in total.`,
      );
  };
  return {
    names: [...members.keys()],
    checkSize,
    async read(name) {
      checkSize([name]);
      const member = members.get(name) as ZipMember;
      const content = await member.read().catch(damaged);
      return crc32(content) === member.crc32 ? content : damaged(`${name} fails its checksum`);
    },
  };
}
