import { request } from './server.js';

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
