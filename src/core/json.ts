import { randomUUID } from 'node:crypto';

/** JSON in which an integer beyond 2^53 is still a number, with all its digits. */
export function toJson(value: unknown, indent = 0): string {
  let mark: string | undefined;
  const marked = (_key: string, part: unknown): unknown => {
    if (typeof part !== 'bigint') return part;
    mark ??= randomUUID();
    return `${mark}${part}`;
  };
  const text = JSON.stringify(value, marked, indent);
  return mark ? text.replace(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1') : text;
}
