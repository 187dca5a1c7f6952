// A server on loopback that speaks all three APIs, and whose replies come from a script. Benchmarks use it too.
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Api, type Call, type Said, wireOf } from './model-wire.js';

/** The request's body, and what every API has in common. */
export interface ModelRequest {
  model: string;
  messages: { role: string; content: string | null; tool_call_id?: string }[];
  tools: { function: { name: string } }[];
  api: Api;
  authorization: string | undefined;
  /** Replies that this conversation has had. */
  turn: number;
  brief: string;
  /** What its tool calls were answered. */
  answers: string[];
  [setting: string]: unknown;
}

export type ScriptedReply =
  | Call[]
  | string
  | Said
  | { status: number; message: string; code?: string; headers?: Record<string, string> }
  /** The reply lacks its last piece: the connection is dropped, or closed as if all were well. */
  | { cut: 'dropped' | 'closed' }
  | { json: unknown }
  /** An error in a provider's own shape. */
  | { status: number; body: unknown };

export type Script = (request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>;

interface Item {
  role?: string;
  type?: string;
  text?: string;
  output?: string;
  content?: string | Item[];
}

function readRequest(incoming: IncomingMessage, bytes: Buffer): ModelRequest {
  const body = JSON.parse(bytes.toString());
  const api = incoming.url?.endsWith('/responses')
    ? 'responses'
    : incoming.url === '/v1/messages'
      ? 'messages'
      : 'chat';
  const history: Item[] = body.input ?? body.messages;
  const parts = history.flatMap((item) =>
    Array.isArray(item.content) && item.role === 'user' ? item.content : item,
  );
  const isAnswer = ({ role, type }: Item): boolean =>
    role === 'tool' || type === 'function_call_output' || type === 'tool_result';
  const isOurs = (item: Item | undefined): boolean => item?.role === 'user' || isAnswer(item ?? {});
  const first = parts.find(({ role }) => role !== 'system');
  // An empty reply leaves no trace in some histories, so turns are counted by our own side's messages.
  const starts = history.filter(
    (item, at) => item.role === 'user' || (isOurs(item) && !isOurs(history[at - 1])),
  );
  return {
    ...body,
    api,
    authorization: incoming.headers.authorization ?? incoming.headers['x-api-key'],
    turn: starts.length - 1,
    brief: String(first?.text ?? first?.content),
    answers: parts.filter(isAnswer).map(({ output, content }) => String(output ?? content)),
  };
}

function send(response: ServerResponse, { api, turn }: ModelRequest, reply: ScriptedReply): void {
  const said = typeof reply === 'string' ? { text: reply } : Array.isArray(reply) ? { calls: reply } : reply;
  if ('body' in said) {
    response.writeHead(said.status, { 'content-type': 'application/json' }).end(JSON.stringify(said.body));
  } else if ('status' in said) {
    const { status, message, code, headers = { 'retry-after-ms': '1' } } = said;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify({ error: { message, code } }));
  } else if ('json' in said) {
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(said.json));
  } else {
    const cut = 'cut' in said ? said.cut : undefined;
    const { type, pieces } = wireOf(api, 'cut' in said ? { text: 'This is never finished.' } : said, turn);
    response.writeHead(200, { 'content-type': type });
    const body = (cut ? pieces.slice(0, -1) : pieces).join('');
    if (cut === 'dropped') response.write(body, () => response.destroy());
    else response.end(body);
  }
}

export interface ScriptedServer {
  baseUrl: string;
  /** The time from each request's last byte to its reply. */
  busy: { ms: number };
  close: () => void;
}

export async function startScriptedServer(script: Script): Promise<ScriptedServer> {
  const busy = { ms: 0 };
  const server = createServer(async (incoming, response) => {
    const body = Buffer.concat(await incoming.toArray());
    const started = performance.now();
    const request = readRequest(incoming, body);
    send(response, request, await script(request));
    busy.ms += performance.now() - started;
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    busy,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
