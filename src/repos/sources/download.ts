import { readFileSync } from 'node:fs';
import { unescape as unquote } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { InfrastructureError, InputError, messageOf } from '../../core/errors.js';
import { withoutCredentials } from '../../core/wording.js';
import { netrcLogin } from './netrc.js';
import type { PipSettings } from './pip-settings.js';

const MAX_BYTES = 500 * 2 ** 20;
const TRIES = 3;

export interface Downloaded {
  /** The URL after redirects, for resolving relative links. */
  url: string;
  content: Buffer;
}

/**
 * A password in an index's URL is sent for every file on the same origin, and never to another origin. Without one, we
 * look for the host in .netrc.
 */
function authorization(url: URL, settings: PipSettings): Record<string, string> {
  const known = [...settings.indexes, ...settings.findLinks]
    .filter((place) => URL.canParse(place))
    .map((place) => new URL(place));
  const login = [url, ...known].find((place) => place.username && place.origin === url.origin);
  const pair = login ? `${unquote(login.username)}:${unquote(login.password)}` : netrcLogin(url.hostname);
  return pair ? { authorization: `Basic ${Buffer.from(pair).toString('base64')}` } : {};
}

async function downloadOnce(
  url: URL,
  settings: PipSettings,
  signal: AbortSignal | undefined,
  accept: string,
): Promise<Downloaded | undefined> {
  const shown = withoutCredentials(url.href);
  const trusted = settings.trustedHosts.some((host) => host === url.host || host === url.hostname);
  const own = settings.clientCert && readFileSync(settings.clientCert);
  const tls = {
    rejectUnauthorized: !trusted,
    ...(settings.cert && { ca: readFileSync(settings.cert) }),
    ...(own && { cert: own, key: own }),
  };
  const proxyUrl = settings.proxy?.replace(/^(?!\w+:\/\/)/, 'http://');
  const proxy = proxyUrl ? { httpProxy: proxyUrl, httpsProxy: proxyUrl } : {};
  const dispatcher = new EnvHttpProxyAgent({ connect: tls, requestTls: tls, ...proxy });
  try {
    const headers = { accept, 'accept-encoding': 'identity', ...authorization(url, settings) };
    const response = await fetch(shown, { dispatcher, headers, signal });
    if (response.status === 404) return undefined;
    if (response.status >= 500 || response.status === 429) throw new Error(`HTTP ${response.status}`);
    if (!response.ok)
      throw new InputError(
        `${shown} answered HTTP ${response.status}. Check pip's index-url and its password.`,
      );
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_BYTES)
        throw new InputError(
          `${shown} is larger than the limit of 500 MB. Download and unpack it yourself, then add the folder.`,
        );
      chunks.push(chunk);
    }
    return { url: response.url, content: Buffer.concat(chunks) };
  } finally {
    await dispatcher.destroy();
  }
}

/** Downloads over HTTP with pip's proxy, certificates and passwords. Returns undefined if the page does not exist. */
export async function download(
  url: URL,
  settings: PipSettings,
  signal?: AbortSignal,
  accept = '*/*',
): Promise<Downloaded | undefined> {
  for (let tried = 1; ; tried++) {
    try {
      return await downloadOnce(url, settings, signal, accept);
    } catch (error) {
      if (error instanceof InputError || signal?.aborted) throw error;
      if (tried === TRIES) {
        const cause = messageOf((error as Error).cause ?? error);
        throw new InfrastructureError(
          `Cannot reach ${withoutCredentials(url.href)}: ${cause}. Check the network and pip's index-url, then try again.`,
        );
      }
      await sleep(500 * tried, undefined, { signal });
    }
  }
}
