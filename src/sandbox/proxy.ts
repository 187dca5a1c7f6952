// Lets a program in bubblewrap reach only the allowed hosts. The sandbox has no outside network. Its only connection is
// a Unix socket to this proxy, and python/relay.py forwards the program's connections to that socket.
import { once } from 'node:events';
import { closeSync, copyFileSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { RequestError, Server } from 'proxy-chain';
import { getProxyForUrl } from 'proxy-from-env';
import { packagePath } from '../core/package.js';
import { INSIDE } from './bubblewrap.js';
import { hasPort, isAllowed, isOnThisMachine } from './hosts.js';

export interface Filter {
  hosts: string[];
  /** A Python that is visible inside the sandbox. It runs the relay. */
  python: string;
  /** Gets a line such as "GET http://example.com/path" or "CONNECT example.com:443". */
  onRefused(request: string): void;
  onAllowed?(): void;
}

const SOCKET = 'proxy.sock';

function createProxy({ hosts, onRefused, onAllowed }: Filter): Server {
  return new Server({
    prepareRequestFunction({ request, hostname, port, isHttp }) {
      const host = `${hostname}:${port}`;
      if (isAllowed(hosts, host)) {
        onAllowed?.();
        // The user's own proxy may be the only way to the outside.
        const url = `${isHttp ? 'http' : 'https'}://${host}`;
        return { upstreamProxyUrl: isOnThisMachine(host) ? null : getProxyForUrl(url) };
      }
      // The query and the user name of a URL may contain a key, so they are left out.
      const url = isHttp ? new URL(String(request.url)) : undefined;
      onRefused(`${request.method} ${url ? url.origin + url.pathname : host}`);
      throw new RequestError(`This sandbox does not allow requests to ${host}.`, 403);
    },
  });
}

/** Starts the proxy, and gives `work` a command prefix that runs a program with the proxy variables set. */
export async function withProxy<T>(
  scratch: string,
  filter: Filter,
  work: (relay: string[]) => Promise<T>,
): Promise<T> {
  copyFileSync(packagePath('src/sandbox/python/relay.py'), join(scratch, 'relay.py'));
  const proxy = createProxy(filter);
  // The library closes a connection that has no address, and one through a Unix socket has none.
  proxy.server.prependListener('connection', (socket) =>
    Object.defineProperty(socket, 'remoteAddress', { value: 'sandbox' }),
  );
  // A socket's path is limited to 107 bytes, so we refer to the folder through a short file descriptor path.
  const folder = openSync(scratch, 'r');
  try {
    await once(proxy.server.listen(`/proc/self/fd/${folder}/${SOCKET}`), 'listening');
    const local = filter.hosts.filter((host) => isOnThisMachine(host) && hasPort(host));
    return await work([
      filter.python,
      '-I',
      '-S',
      `${INSIDE}/relay.py`,
      `${INSIDE}/${SOCKET}`,
      ...local,
      '--',
    ]);
  } finally {
    if (proxy.server.listening) await proxy.close(true);
    closeSync(folder);
  }
}
