// Decides which requests are allowed. There is no login, so a page from another site must not be able to read
// responses.
import type { IncomingHttpHeaders } from 'node:http';

/**
 * Any port is allowed, because a tunnel such as ssh -L uses its own port. Checking the host name blocks DNS rebinding,
 * where another site's name is made to point to this machine.
 */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** Why a request is refused, if it is. */
export function refusalOf(headers: IncomingHttpHeaders, path: string): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  if (!LOOPBACK.test(host))
    return 'The explorer answers only requests that are addressed to 127.0.0.1 or localhost.';
  // A link from elsewhere may open the page itself, which holds no data.
  const isForeign = site !== 'same-origin' && site !== 'none' && path !== '/';
  if (isForeign || (origin !== undefined && origin !== `http://${host.toLowerCase()}`))
    return 'The explorer answers only requests from its own page.';
  return undefined;
}

export const SAFE_HEADERS = {
  // Inline styles are allowed for the editor and the charts. Only our own scripts run, and nothing loads from other
  // sites.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'same-origin',
};
