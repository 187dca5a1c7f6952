// The store through which machines with no common disk exchange content: a bucket, or a shared folder.
import { resolve } from 'node:path';
import { InputError } from '../../core/errors.js';

export interface SharedStore {
  /** Safe to show, and to send to a worker. */
  address: string;
  get(key: string): Promise<Buffer | undefined>;
  has(key: string): Promise<boolean>;
  /** A reader sees the old content or the whole new one. */
  put(key: string, content: Buffer): Promise<void>;
}

export async function openSharedStore(address: string): Promise<SharedStore> {
  if (/^s3:\/\//i.test(address)) return (await import('./bucket.js')).openBucket(address);
  if (address.trim() === '' || /^\w+:\/\//.test(address))
    throw new InputError('--store must be s3://BUCKET/PREFIX, or a folder that every machine can reach.');
  return (await import('./folder.js')).openFolder(resolve(address));
}
