// From an HTTP request to its reply.
import type { IncomingMessage, ServerResponse } from 'node:http';
import { InputError, messageOf } from '../core/errors.js';
import { refusalOf, SAFE_HEADERS } from './guard.js';
import { HttpError, type Reply } from './reply.js';
import { ROUTES, type Services } from './routes.js';

const MOST_BYTES = 2 ** 20;

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  // A form on another site cannot send this type.
  if (!request.headers['content-type']?.startsWith('application/json'))
    throw new HttpError(415, 'Send the query as application/json.');
  if (!(Number(request.headers['content-length']) <= MOST_BYTES))
    throw new HttpError(
      413,
      'The text of a query can be at most 1 MB. Run a longer query with "breakpoint sql FILE".',
    );
  try {
    return JSON.parse(Buffer.concat(await request.toArray()).toString());
  } catch (error) {
    throw new InputError(`The request is not JSON: ${messageOf(error)}`);
  }
}

async function replyTo(
  request: IncomingMessage,
  signal: AbortSignal,
  services: Promise<Services>,
  assets: Map<string, Reply>,
): Promise<Reply> {
  const [path = '', ...search] = (request.url ?? '').split('?');
  const refusal = refusalOf(request.headers, path);
  if (refusal) throw new HttpError(403, refusal);
  const method = request.method === 'HEAD' ? 'GET' : request.method;
  const asset = method === 'GET' && assets.get(path);
  if (asset) return asset;
  const route = ROUTES[`${method} ${path}`];
  if (!route && method !== 'GET') throw new HttpError(405, 'The explorer is read-only.');
  if (!route) throw new HttpError(404, 'There is no such page. Start from /.');
  const input =
    method === 'GET' ? Object.fromEntries(new URLSearchParams(search.join('?'))) : await bodyOf(request);
  return route(await services, input, signal);
}

export async function respond(
  request: IncomingMessage,
  response: ServerResponse,
  services: Promise<Services>,
  assets: Map<string, Reply>,
): Promise<void> {
  const sender = new AbortController();
  response.on('close', () => sender.abort());
  const send = (status: number, { type, body, isImmutable }: Reply): void => {
    response.writeHead(status, {
      ...SAFE_HEADERS,
      'content-type': type,
      'content-length': Buffer.byteLength(body),
      'cache-control': isImmutable ? 'max-age=31536000, immutable' : 'no-store',
    });
    response.end(body);
  };
  try {
    send(200, await replyTo(request, sender.signal, services, assets));
  } catch (error) {
    const status = error instanceof HttpError ? error.status : error instanceof InputError ? 400 : 500;
    send(status, { type: 'text/plain; charset=utf-8', body: messageOf(error) });
  }
}
