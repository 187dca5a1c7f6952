import { request } from './server.js';

/** Joins the words into a name that any system accepts, such as metric-study-harmonic.pdf. */
export function fileName(words: (string | undefined)[], extension: string): string {
  const parts = words.flatMap((word) => word?.match(/[\p{L}\p{N}_.]+/gu) ?? []);
  return `${parts.join('-').slice(0, 150)}.${extension}`;
}

/** Downloads the server's response as a file. */
export async function save(name: string, path: string, body: object): Promise<void> {
  const content = await (await request(path, body)).blob();
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
