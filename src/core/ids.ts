import { createHash } from 'node:crypto';

/** SHA-256 in hex: the name of a blob. */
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

/** An 80-bit id from content alone. Never pass it a time or an absolute path. */
export function contentId(kind: string, content: unknown): string {
  return hashBytes(`${kind}\n${canonicalJson(content)}`).slice(0, 20);
}

/**
 * A function's id, which survives edits to its body. `ordinal` counts earlier definitions of the same
 * qualified name in the file (overloads, a property's setter, redefinitions), from 0.
 */
export function functionId(repo: string, path: string, qualname: string, ordinal: number): string {
  return hashBytes(`function\n${JSON.stringify([repo, path, qualname, ordinal])}`).slice(0, 20);
}
