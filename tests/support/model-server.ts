import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export interface ModelRequest {
  model: string;
  messages: { role: string; content: string | null; tool_call_id?: string }[];
  tools: { function: { name: string } }[];
  authorization: string | undefined;
  /** Replies that this conversation has had. */
  turn: number;
  brief: string;
  [setting: string]: unknown;
}

export type Call = [name: string, args: object | string];
/** Tool calls, a plain text, or an HTTP error. */
export type ScriptedReply = Call[] | string | { status: number; message: string };

function completionOf(reply: Call[] | string, turn: number): object {
  const calls =
    typeof reply === 'string'
      ? undefined
      : reply.map(([name, args], at) => ({
          id: `call-${turn}-${at}`,
          type: 'function',
          function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
        }));
  return {
    object: 'chat.completion',
    choices: [
      {
        index: 0,
        finish_reason: calls ? 'tool_calls' : 'stop',
        message: { role: 'assistant', content: calls ? null : reply, tool_calls: calls },
      },
    ],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  };
}

/** A Chat Completions server on loopback whose replies come from `script`. It closes with the test. */
export async function scriptedModel(
  script: (request: ModelRequest) => ScriptedReply,
): Promise<{ baseUrl: string; requests: ModelRequest[] }> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const body = JSON.parse(Buffer.concat(await incoming.toArray()).toString());
    const turn = body.messages.filter(({ role }: { role: string }) => role === 'assistant').length;
    const request = {
      ...body,
      turn,
      brief: body.messages[1].content,
      authorization: incoming.headers.authorization,
    };
    requests.push(request);
    const reply = script(request);
    const isError = typeof reply === 'object' && 'status' in reply;
    response.writeHead(isError ? reply.status : 200, {
      'content-type': 'application/json',
      'retry-after-ms': '1',
    });
    response.end(JSON.stringify(isError ? { error: { message: reply.message } } : completionOf(reply, turn)));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}
