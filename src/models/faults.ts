// Classifies failed requests. The errors of both SDKs have a status, a code and the headers of the reply.
import { messageOf } from '../core/errors.js';
import type { Usage } from '../schema/agent.js';

/** A failure that came inside a reply of status 200. */
export class ReplyFault extends Error {
  readonly status: number | undefined;

  constructor(
    message: string,
    readonly usage?: Usage,
    readonly code?: unknown,
  ) {
    super(message);
    // OpenRouter passes on the HTTP status from the provider behind it.
    this.status = typeof code === 'number' ? code : undefined;
  }
}

export interface Fault {
  /** Only a `passing` (temporary) fault is retried. `rejected` means that something is wrong with this request. */
  kind: 'key' | 'credit' | 'spending_cap' | 'blocked' | 'model' | 'context_full' | 'rejected' | 'passing';
  said: string;
  /** How long the provider asked us to wait. */
  waitMs: number | undefined;
  usage: Usage | undefined;
}

const anyOf = (...wordings: RegExp[]): RegExp =>
  new RegExp(wordings.map(({ source }) => source).join('|'), 'i');

const CONTEXT_FULL = anyOf(
  /context[_ ](length|window|size|limit)|maximum context|request_too_large|too many tokens/,
  /(prompt|input)( is| token length)? too long|prompt exceeds max|reduce the length of the messages/,
  // Gemini, Moonshot and xAI.
  /input token count|exceeded model token limit|exceeds the model specification|maximum prompt length/,
  // Together and TGI.
  /`?inputs`? (tokens \+|must have less than)/,
  // vLLM and SGLang.
  /maximum model length|input length .{0,40}maximum allowed length|max_tokens must be at least 1, got/,
);
/**
 * Groq answers 413 when a request exceeds the tokens allowed per minute. That does not mean that the context is full.
 */
const RATE_LIMIT = /tokens per (minute|day)|rate_limit_exceeded/i;
const NO_CREDIT = /insufficient_quota|credit[_ ]balance|exceeded_current_quota|credits are depleted/i;
/** Limits that do not reset within minutes. Gemini suggests a short wait even for its daily quota. */
const SPENDING_CAP = anyOf(
  /spend(ing)?[_ ](limit|cap)|API usage limits|usage_limit_exceeded|billing_hard_limit/,
  /key limit exceeded|budget_exceeded|budget has been exceeded|"quotaId":"[^"]*(PerDay|Daily)/,
);
const BLOCKED = anyOf(
  /content[_ ](filter\b|filtering policy|policy|management policy)|(cyber|bio|usage)[_ ]policy|policy_?violation/,
  /invalid_prompt.*(flagged|safety)|(flagged|safety).*invalid_prompt/,
  /requires moderation|input was flagged|violates usage guidelines|data_inspection_failed|content exists risk/,
);

function kindOf(status: number | undefined, words: string): Fault['kind'] {
  // OpenRouter reserves credit for running requests, so this error ends when they finish.
  if (/in_flight_budget/.test(words)) return 'passing';
  if (SPENDING_CAP.test(words)) return 'spending_cap';
  if (status === 402 || NO_CREDIT.test(words)) return 'credit';
  if (status === 401 || /valid API key|API key not valid|incorrect API key/i.test(words)) return 'key';
  if (status === 404) return 'model';
  // A server that shares one context between requests answers 500 when other requests have filled it, so we retry.
  if (status === 408 || status === 409 || status === 429 || (status ?? 0) >= 500) return 'passing';
  if (BLOCKED.test(words)) return 'blocked';
  if (CONTEXT_FULL.test(words) && !RATE_LIMIT.test(words)) return 'context_full';
  if (status === 403) return /moderation|flagged/i.test(words) ? 'blocked' : 'key';
  return status === undefined ? 'passing' : 'rejected';
}

function waitOf(headers: Headers | undefined, words: string): number | undefined {
  const [ms, after] = [headers?.get('retry-after-ms'), headers?.get('retry-after')];
  // Gemini puts the wait time in the body.
  const [, delay, unit] = /retryDelay\\?":\s*\\?"([\d.]+)(m?s)/.exec(words) ?? [];
  return [
    ms && Number(ms),
    after && Number(after) * 1000,
    after && Date.parse(after) - Date.now(),
    delay && Number(delay) * (unit === 's' ? 1000 : 1),
  ].find((wait): wait is number => typeof wait === 'number' && wait >= 0);
}

/** Adds the causes to an error's message, because "Connection error" alone does not help the user. */
function withCauses(error: unknown): string {
  const said: string[] = [];
  for (let link = error; link && said.length < 4; link = (link as Error).cause) said.push(messageOf(link));
  return said.filter(Boolean).join(': ');
}

type SdkError = Partial<ReplyFault> & { headers?: Headers; error?: unknown };

export function readFault(error: unknown): Fault {
  const { status, code, headers, usage, error: body } = (error ?? {}) as SdkError;
  const said = withCauses(error);
  // The body may quote the prompt. We leave that out, so that text from the repository cannot match our patterns.
  const details = JSON.stringify(body, (key, value) =>
    /^(flagged_input|input|failed_generation)$/.test(key) ? undefined : value,
  );
  const words = `${code} ${said} ${details}`;
  return { kind: kindOf(status, words), said, waitMs: waitOf(headers, words), usage };
}
