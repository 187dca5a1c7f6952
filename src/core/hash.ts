import { createHash } from 'node:crypto';

/** SHA-256 in hex. A blob (a file in the workspace's blobs/ folder) is named by this hash of its content. */
export function hashBytes(content: Uint8Array | string): string {
  return createHash('sha256').update(content).digest('hex');
}

/** Orders by code unit, which unlike `localeCompare` is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** JSON with sorted keys, so that equal content gives equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) =>
    part !== null && typeof part === 'object' && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => compareText(a, b)))
      : part,
  );
}

/** An 80-bit hash that depends only on `kind` and `content`. The ids of records are made in schema/ids.ts. */
export function shortHash(kind: string, content: unknown): string {
  return hashBytes(`${kind}\n${canonicalJson(content)}`).slice(0, 20);
}
