// Who may ask. There is no login, so a page from another site must be kept from reading the answers.
import type { IncomingHttpHeaders } from 'node:http';

/** Any port, since a tunnel such as ssh -L has one of its own. A rebound name is still a foreign one. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** Why a request is refused, if it is. */
export function refusalOf(headers: IncomingHttpHeaders, path: string): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK.test(host)) return 'The explorer answers only as 127.0.0.1 or localhost.';
  // A link from elsewhere may open the page itself, which holds no data.
  const isForeign = site !== 'same-origin' && site !== 'none' && path !== '/';
  if (isForeign || (origin !== undefined && origin !== `http://${host.toLowerCase()}`))
    return 'The explorer answers only its own page.';
  return undefined;
}

export const SAFE_HEADERS = {
  // The editor and the charts add style elements. No script runs but our own files, and nothing is fetched elsewhere.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'same-origin',
};
