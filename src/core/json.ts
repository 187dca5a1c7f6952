import { randomUUID } from 'node:crypto';

/** Like `JSON.stringify`, but writes a bigint (an integer above 2^53) as a number with all its digits. */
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
