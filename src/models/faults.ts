// What a failed request means. Both SDKs give their errors a status, a code and the reply's headers.
import { messageOf } from '../core/errors.js';
import type { Usage } from '../core/records.js';

/** A failure that came inside a reply of status 200. */
export class ReplyFault extends Error {
  readonly status: number | undefined;

  constructor(
    message: string,
    readonly usage?: Usage,
    readonly code?: unknown,
  ) {
    super(message);
    // OpenRouter passes on the status that its upstream gave.
    this.status = typeof code === 'number' ? code : undefined;
  }
}

export interface Fault {
  /** Only a `passing` one is worth another request. `rejected` is this request's own fault. */
  kind: 'key' | 'credit' | 'model' | 'context_full' | 'rejected' | 'passing';
  said: string;
  /** How long the provider asked us to wait. */
  waitMs: number | undefined;
  usage: Usage | undefined;
}

const CONTEXT_FULL =
  /context[_ ](length|window|size|limit)|maximum context|(prompt|input) is too long|too many tokens|request_too_large/i;
const NO_CREDIT = /insufficient_quota|credit balance|spend[_ ]limit/i;

function kindOf(status: number | undefined, words: string): Fault['kind'] {
  if (status === 401 || (status === 403 && !/moderation|flagged/i.test(words))) return 'key';
  if (status === 402 || NO_CREDIT.test(words)) return 'credit';
  if (status === 404) return 'model';
  // A server whose slots share one context answers 500 when the others have filled it, which is not this model's doing.
  if (status === 408 || status === 409 || status === 429 || (status ?? 0) >= 500) return 'passing';
  if (CONTEXT_FULL.test(words)) return 'context_full';
  return status === undefined ? 'passing' : 'rejected';
}

function waitOf(headers: Headers | undefined): number | undefined {
  const [ms, after] = [headers?.get('retry-after-ms'), headers?.get('retry-after')];
  return [ms && Number(ms), after && Number(after) * 1000, after && Date.parse(after) - Date.now()].find(
    (wait): wait is number => typeof wait === 'number' && wait >= 0,
  );
}

/** "Connection error" says nothing until its causes are named. */
function withCauses(error: unknown): string {
  const said: string[] = [];
  for (let link = error; link && said.length < 4; link = (link as Error).cause) said.push(messageOf(link));
  return said.filter(Boolean).join(': ');
}

export function readFault(error: unknown): Fault {
  const { status, code, headers, usage } = (error ?? {}) as Partial<ReplyFault> & { headers?: Headers };
  const said = withCauses(error);
  return { kind: kindOf(status, `${code} ${said}`), said, waitMs: waitOf(headers), usage };
}
