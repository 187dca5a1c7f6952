// Turns a spec and command-line options into a model that accepts requests.
import { checkChoice, checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { ModelConfig, Price } from '../schema/agent.js';
import { converse } from './conversation.js';
import type { Model } from './model.js';
import { anthropic } from './providers/anthropic.js';
import { openai } from './providers/openai.js';
import type { Provider } from './providers/provider.js';

export const PROVIDERS: Provider[] = [openai, anthropic];

export interface ModelOptions {
  temperature?: number | undefined;
  /** The maximum number of tokens in each reply. */
  maxTokens?: number | undefined;
  /** Tokens of reasoning. OpenAI's APIs get it as an effort: low up to 2,048, medium up to 8,192, high above. */
  thinkingBudget?: number | undefined;
  /** `low`, `medium`, `high`, or another of the provider's levels. */
  reasoningEffort?: string | undefined;
  /** Default: `OPENAI_BASE_URL` or `ANTHROPIC_BASE_URL`, else the provider's own. */
  baseUrl?: string | undefined;
  /** For `openai:`. Default: `responses` at OpenAI and Azure OpenAI, and `chat` at any other endpoint. */
  api?: string | undefined;
  /** A TOML file of prices that override the prices in `data/prices.toml`. Default: `BREAKPOINT_PRICES`. */
  prices?: string | undefined;
}

export const MODEL_OPTIONS = [
  'temperature',
  'maxTokens',
  'thinkingBudget',
  'reasoningEffort',
  'baseUrl',
  'api',
  'prices',
] as const;

function readSpec(spec: string): { provider: Provider; model: string } {
  const [, name, model] = /^(\w+):(\S.*)$/.exec(spec) ?? [];
  const provider = PROVIDERS.find((known) => known.name === name);
  if (provider && model) return { provider, model };
  const forms = PROVIDERS.map((known) => `${known.name}:MODEL`).join(' or ');
  throw new InputError(`"${spec}" does not name a model. Use ${forms}.`);
}

/** Returns null for the provider's default URL. */
function checkedUrl(given: string | undefined, provider: Provider): string | null {
  if (!given) return null;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError('--base-url must be a URL, such as http://localhost:8000/v1.');
  if (url.username || url.password || url.search) {
    throw new InputError(
      `--base-url is stored with the run, so it cannot hold a password or a query. Put the key in ${provider.keyVariable}.`,
    );
  }
  const plain = url.href.replace(/\/+$/, '');
  return plain === provider.url ? null : plain;
}

/** Checks the flags. The result holds no secret, so it can be stored and hashed. */
export function configureModel(spec: string, options: ModelOptions): ModelConfig {
  const { provider } = readSpec(spec);
  const { temperature = null, reasoningEffort, api } = options;
  if (temperature !== null && !(Number.isFinite(temperature) && temperature >= 0))
    throw new InputError(`--temperature must be a number of at least 0, not ${temperature}.`);
  const apis = Object.keys(provider.apis);
  return provider.settle({
    spec,
    api: api === undefined || apis.length === 1 ? null : checkChoice(api, '--api', apis),
    temperature,
    max_tokens: checkWhole(options.maxTokens, '--max-tokens') ?? null,
    thinking_budget: checkWhole(options.thinkingBudget, '--thinking-budget', 0) || null,
    reasoning_effort:
      reasoningEffort === undefined
        ? null
        : checkChoice(reasoningEffort, '--reasoning-effort', provider.efforts),
    base_url: checkedUrl(options.baseUrl ?? process.env[provider.urlVariable], provider),
  });
}

/** Returns the key to send. A user's own server may not need a key. */
export function checkKey({ spec, base_url }: ModelConfig): string {
  const { title, keyVariable } = readSpec(spec).provider;
  const key = process.env[keyVariable]?.trim();
  if (key && /[^\x20-\x7e]/.test(key))
    throw new InputError(
      `${keyVariable} contains a character that is not valid in an API key. Copy the key again.`,
    );
  if (key || base_url !== null) return key || 'no-key';
  throw new InputError(
    `There is no key for ${title}. Set ${keyVariable}, or name a compatible server with --base-url.`,
  );
}

export async function openModel(
  config: ModelConfig,
  price: Price | null,
  signal?: AbortSignal,
  served?: string,
): Promise<Model> {
  const { provider, model } = readSpec(config.spec);
  const load = provider.apis[config.api ?? ''];
  if (!load) throw new InputError(`This release has no API "${config.api}". Upgrade breakpoint-workbench.`);
  const { openExchange } = await load();
  const connection = { ...config, model, url: config.base_url ?? provider.url, key: checkKey(config) };
  const terms = { connection, keyVariable: provider.keyVariable, price, signal, served };
  return { start: (system) => converse(openExchange(connection, system), terms) };
}
