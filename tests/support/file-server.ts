import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** Serves these pages on loopback until the test ends. With `login`, which is USER:PASSWORD, it asks for that. */
export async function fileServer(pages: Record<string, string | Uint8Array>, login?: string) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(String(request.url));
    const page = pages[String(request.url)];
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`)
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    else response.writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html' }).end(page);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  return { port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests };
}
