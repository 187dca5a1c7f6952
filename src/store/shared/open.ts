import { resolve } from 'node:path';
import { InputError } from '../../core/errors.js';
import { checkInstalled } from '../../core/package.js';
import type { SharedStore } from './shared-store.js';

export async function openSharedStore(address: string): Promise<SharedStore> {
  if (/^s3:\/\//i.test(address)) {
    checkInstalled('--store s3://', '@aws-sdk/client-s3');
    return (await import('./bucket.js')).openBucket(address);
  }
  if (address.trim() === '' || /^\w+:\/\//.test(address))
    throw new InputError('--store must be s3://BUCKET/PREFIX, or a folder that every machine can reach.');
  return (await import('./folder.js')).openFolder(resolve(address));
}
