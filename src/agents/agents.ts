// The kinds of agent: how each is named, configured and run.
import { checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { contentId } from '../core/ids.js';
import type { AgentConfig } from '../core/records.js';
import type { Attempt, StopReason } from './attempt.js';
import { noop, oracle } from './checks.js';
import { runModelAgent } from './model-agent.js';
import { PROMPTS } from './prompts.js';
import { READING_TOOLS, SUBMIT_TOOLS } from './tools/toolset.js';

/** Settings of a language model. `oracle` and `noop` have none, and ignore them. */
export interface AgentOptions {
  /** Tool calls for each attempt. Default 16. */
  maxIterations?: number | undefined;
  /** Test runs for each attempt. Default 4. */
  testBudget?: number | undefined;
  temperature?: number | undefined;
  /** The limit on each reply. */
  maxTokens?: number | undefined;
  /** Tokens of reasoning, sent as an effort: low up to 2,048, medium up to 8,192, and high above. */
  thinkingBudget?: number | undefined;
  /** An OpenAI-compatible endpoint. Default: `OPENAI_BASE_URL`, else OpenAI's own. */
  baseUrl?: string | undefined;
}

const CHECKS: Record<string, (attempt: Attempt) => StopReason> = { oracle, noop };
const UNSET = {
  max_iterations: null,
  test_budget: null,
  temperature: null,
  max_tokens: null,
  thinking_budget: null,
  base_url: null,
  harness: null,
};

export const isCheck = (spec: string): boolean => Object.hasOwn(CHECKS, spec);

function checkedUrl(given: string | undefined): string | null {
  if (!given) {
    if (process.env.OPENAI_API_KEY) return null;
    throw new InputError(
      'There is no key for OpenAI. Set OPENAI_API_KEY, or name a compatible server with --base-url.',
    );
  }
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError('--base-url must be a URL, such as http://localhost:8000/v1.');
  if (url.username || url.password || url.search) {
    throw new InputError(
      '--base-url is stored with the run, so it cannot hold a password or a query. Put the key in OPENAI_API_KEY.',
    );
  }
  return url.href.replace(/\/+$/, '');
}

export function configureAgent(spec: string, options: AgentOptions): AgentConfig {
  if (isCheck(spec)) return { spec, ...UNSET };
  if (!/^openai:\S/.test(spec))
    throw new InputError(`There is no agent "${spec}". Use openai:MODEL, oracle or noop.`);
  const { temperature = null } = options;
  if (temperature !== null && !(Number.isFinite(temperature) && temperature >= 0)) {
    throw new InputError(`--temperature must be a number of at least 0, not ${temperature}.`);
  }
  const tools = [...READING_TOOLS, ...Object.values(SUBMIT_TOOLS)].map(({ schema }) => schema);
  return {
    spec,
    max_iterations: checkWhole(options.maxIterations, '--max-iterations') ?? 16,
    test_budget: checkWhole(options.testBudget, '--test-budget') ?? 4,
    temperature,
    max_tokens: checkWhole(options.maxTokens, '--max-tokens') ?? null,
    thinking_budget: checkWhole(options.thinkingBudget, '--thinking-budget', 0) || null,
    base_url: checkedUrl(options.baseUrl ?? process.env.OPENAI_BASE_URL),
    harness: contentId('harness', { prompts: PROMPTS, tools }),
  };
}

/** `endpoint` is where the model is served now, which may not be where its run began. */
export async function runAgent(attempt: Attempt, endpoint: string | null): Promise<StopReason> {
  const { config, suite } = attempt;
  const check = isCheck(config.spec) && CHECKS[config.spec];
  if (check) return check(attempt);
  const { OpenAiChat } = await import('../models/openai-chat.js');
  const settings = { ...config, model: config.spec.slice('openai:'.length), base_url: endpoint };
  return runModelAgent(attempt, (system) => new OpenAiChat(settings, system, suite.signal));
}
