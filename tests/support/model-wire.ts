// One scripted reply in each API's own wire format, after the types of the two SDKs.

export type Call = [name: string, args: object | string];

export interface Said {
  text?: string;
  calls?: Call[];
  reasoning?: string;
  /** `error` is a failure that the provider reports inside a reply of status 200. */
  finish?: 'length' | 'refusal' | 'error';
  /** Of the 100 input tokens. */
  cached?: number;
}

export type Api = 'chat' | 'responses' | 'messages';

const written = (args: object | string): string => (typeof args === 'string' ? args : JSON.stringify(args));
const halves = (text: string): string[] => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

function chat({ text, calls = [], reasoning, finish, cached = 0 }: Said, turn: number): object {
  const message = {
    role: 'assistant',
    content: finish === 'refusal' ? null : (text ?? null),
    refusal: finish === 'refusal' ? text : null,
    reasoning_content: reasoning,
    tool_calls: calls.length
      ? calls.map(([name, args], at) => ({
          id: `call-${turn}-${at}`,
          type: 'function',
          function: { name, arguments: written(args) },
        }))
      : undefined,
  };
  const plain = calls.length ? 'tool_calls' : 'stop';
  return {
    object: 'chat.completion',
    choices: [
      { index: 0, finish_reason: finish === 'length' || finish === 'error' ? finish : plain, message },
    ],
    usage: {
      prompt_tokens: 100,
      completion_tokens: 10,
      prompt_tokens_details: { cached_tokens: cached },
      completion_tokens_details: { reasoning_tokens: reasoning ? 4 : 0 },
    },
  };
}

function responses({ text, calls = [], reasoning, finish, cached = 0 }: Said, turn: number): object[] {
  const part =
    finish === 'refusal'
      ? { type: 'refusal', refusal: text }
      : { type: 'output_text', text, annotations: [] };
  const summary = [{ type: 'summary_text', text: reasoning }];
  const output = [
    ...(reasoning
      ? [{ type: 'reasoning', id: `rs_${turn}`, summary, encrypted_content: `signed-${turn}` }]
      : []),
    ...(text
      ? [{ type: 'message', id: `msg_${turn}`, role: 'assistant', status: 'completed', content: [part] }]
      : []),
    ...calls.map(([name, args], at) => ({
      type: 'function_call',
      id: `fc_${turn}_${at}`,
      call_id: `call-${turn}-${at}`,
      name,
      arguments: written(args),
    })),
  ];
  const status = finish === 'error' ? 'failed' : finish === 'length' ? 'incomplete' : 'completed';
  const response = {
    id: `resp_${turn}`,
    object: 'response',
    status,
    output,
    error: finish === 'error' ? { code: 'server_error', message: 'the model broke down' } : null,
    incomplete_details: finish === 'length' ? { reason: 'max_output_tokens' } : null,
    usage: {
      input_tokens: 100,
      output_tokens: 10,
      input_tokens_details: { cached_tokens: cached, cache_write_tokens: 0 },
      output_tokens_details: { reasoning_tokens: reasoning ? 4 : 0 },
    },
  };
  return [
    { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
    ...output.map((item, output_index) => ({ type: 'response.output_item.done', item, output_index })),
    { type: `response.${status}`, response },
  ];
}

function messages({ text, calls = [], reasoning, finish, cached = 0 }: Said, turn: number): object[] {
  const blocks: [start: object, deltas: object[]][] = [];
  if (reasoning) {
    const deltas = halves(reasoning).map((thinking) => ({ type: 'thinking_delta', thinking }));
    const signature = { type: 'signature_delta', signature: `signed-${turn}` };
    blocks.push([{ type: 'thinking', thinking: '', signature: '' }, [...deltas, signature]]);
  }
  if (text)
    blocks.push([
      { type: 'text', text: '' },
      halves(text).map((part) => ({ type: 'text_delta', text: part })),
    ]);
  for (const [at, [name, args]] of calls.entries()) {
    const deltas = halves(written(args)).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
    blocks.push([{ type: 'tool_use', id: `call-${turn}-${at}`, name, input: {} }, deltas]);
  }
  const usage = {
    input_tokens: 100 - cached,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: 0,
  };
  const start = {
    type: 'message_start',
    message: { role: 'assistant', content: [], usage: { ...usage, output_tokens: 1 } },
  };
  if (finish === 'error')
    return [start, { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }];
  const stop_reason =
    finish === 'length' ? 'max_tokens' : (finish ?? (calls.length ? 'tool_use' : 'end_turn'));
  return [
    start,
    ...blocks.flatMap(([content_block, deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    {
      type: 'message_delta',
      delta: { stop_reason },
      usage: {
        input_tokens: null,
        output_tokens: 10,
        output_tokens_details: { thinking_tokens: reasoning ? 4 : 0 },
      },
    },
    { type: 'message_stop' },
  ];
}

/** The reply's body, in the pieces in which it is sent. */
export function wireOf(api: Api, said: Said, turn: number): { type: string; pieces: string[] } {
  if (api === 'chat') return { type: 'application/json', pieces: halves(JSON.stringify(chat(said, turn))) };
  const events = (api === 'responses' ? responses : messages)(said, turn) as { type: string }[];
  return {
    type: 'text/event-stream',
    pieces: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`),
  };
}
