import { isUtf8 } from 'node:buffer';

/**
 * A diff has the files' raw bytes but not their encoding declarations. If it is not UTF-8, Latin-1 keeps every byte.
 */
export const diffText = (diff: Buffer): string => diff.toString(isUtf8(diff) ? 'utf8' : 'latin1');
