import { isUtf8 } from 'node:buffer';

/** A diff holds its files' own bytes, and not their coding lines. Latin-1 at least loses none of them. */
export const diffText = (diff: Buffer): string => diff.toString(isUtf8(diff) ? 'utf8' : 'latin1');
