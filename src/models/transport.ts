// The options that every SDK's client is given.
import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, Response } from 'undici';
import { REQUEST_TIMEOUT_MS } from './conversation.js';
import type { ModelConnection } from './model.js';

// By default, Node's fetch stops waiting after five minutes. A model that reasons, or runs on a CPU, can take longer.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
const dispatchers: { local?: Dispatcher; remote?: Dispatcher } = {};

/**
 * Converts an error body to `{error: {message}}`, the only form that the SDKs keep. Gemini and SGLang use other forms.
 */
function plainError(text: string): string {
  try {
    const [body] = [JSON.parse(text)].flat();
    if (typeof body.error === 'object' && body.error !== null) return JSON.stringify(body);
    return JSON.stringify({ error: { ...body, message: body.message ?? body.error ?? body.detail ?? text } });
  } catch {
    return text;
  }
}

const fetchWithPlainErrors: typeof fetch = async (...request) => {
  const response = await fetch(...request);
  if (response.status < 400) return response;
  return new Response(plainError(await response.text()), {
    status: response.status,
    headers: response.headers,
  });
};

export function clientOptions({ url, key }: ModelConnection): object {
  const place = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname) ? 'local' : 'remote';
  dispatchers[place] ??= place === 'local' ? new Agent(NO_TIMEOUTS) : new EnvHttpProxyAgent(NO_TIMEOUTS);
  return {
    apiKey: key,
    baseURL: url,
    maxRetries: 0,
    timeout: REQUEST_TIMEOUT_MS,
    // The SDKs log any reply that they cannot parse, and such a reply may quote the key.
    logLevel: 'off',
    fetch: fetchWithPlainErrors,
    fetchOptions: { dispatcher: dispatchers[place] },
  };
}
