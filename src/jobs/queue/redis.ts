// The connection to Redis. After the first successful connection, we reconnect for as long as necessary.
import { Redis } from 'ioredis';
import { BreakpointError, InputError, messageOf } from '../../core/errors.js';
import type { OnEvent } from '../../core/progress.js';

export interface RedisConnection {
  redis: Redis;
  /** The URL without its password. */
  address: string;
}

function parse(given: string): URL {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url?.hostname && /^rediss?:$/.test(url.protocol) && /^(\/\d*)?$/.test(url.pathname)) return url;
  throw new InputError(
    '--queue must be a URL such as redis://HOST:6379, or rediss:// for TLS. Put any password in the variable BREAKPOINT_QUEUE_PASSWORD, or percent-encode it in the URL.',
  );
}

export async function connect(given: string, onEvent: OnEvent): Promise<RedisConnection> {
  const url = parse(given);
  const address = `${url.protocol}//${url.host}${url.pathname}`;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  let state: 'starting' | 'up' | 'down' = 'starting';
  let fault: unknown;
  const redis = new Redis({
    host,
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decodeURIComponent(url.username) || undefined,
    password: decodeURIComponent(url.password) || process.env.BREAKPOINT_QUEUE_PASSWORD,
    ...(url.protocol === 'rediss:' && { tls: /^[\d.]+$|:/.test(host) ? {} : { servername: host } }),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (tries) => (state === 'starting' ? null : Math.min(200 * tries, 2000)),
  });
  redis.on('error', (error) => {
    fault ??= error;
  });
  redis.on('reconnecting', () => {
    if (state === 'up')
      onEvent({ type: 'notice', message: `Lost the connection to ${address}. Trying to reconnect.` });
    state = 'down';
  });
  redis.on('ready', () => {
    if (state === 'down') onEvent({ type: 'notice', message: `Reconnected to ${address}.` });
    state = 'up';
  });
  let mode: string | undefined;
  try {
    await redis.connect();
    await redis.ping();
    // A user may lack the right to ask for this.
    mode = /^(?:redis|server)_mode:(\w+)/m.exec(await redis.info('server').catch(() => ''))?.[1];
    if (fault || mode === 'cluster' || mode === 'sentinel') throw fault;
    return { redis, address };
  } catch (error) {
    redis.disconnect();
    const cause = messageOf(fault ?? error) || 'the connection was refused';
    if (mode === 'cluster' || /cluster mode/i.test(cause))
      throw new InputError(
        `${address} is a Redis Cluster, which spreads keys over several servers. The queue needs all its keys on one. Use a server that has cluster mode turned off.`,
      );
    if (mode === 'sentinel')
      throw new InputError(
        `${address} is a Redis Sentinel, which holds no data. Give the address of the primary server.`,
      );
    if (/NOAUTH|WRONGPASS|NOPERM/.test(cause))
      throw new InputError(
        `${address} refused the password (${cause}). Set BREAKPOINT_QUEUE_PASSWORD to the correct password.`,
      );
    const next = /certificate/i.test(cause)
      ? 'If you use your own certificate authority, set NODE_EXTRA_CA_CERTS to the path of its certificate.'
      : 'Check that Redis is running at that address. If the server requires TLS, start the URL with rediss://.';
    throw new BreakpointError(`Cannot reach ${address}: ${cause}. ${next}`);
  }
}

/** Waits at most two seconds for `work`, and ignores its errors. Cleanup must not hang when the server is gone. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((resolve) => {
    timer = setTimeout(resolve, 2000);
  });
  await Promise.race([work.catch(() => {}), late]);
  clearTimeout(timer);
}
