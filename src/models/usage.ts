// Tokens, and what they cost.
import type { Price, Usage } from '../schema/agent.js';

export const UNKNOWN_USAGE: Usage = {
  input_tokens: null,
  output_tokens: null,
  cached_tokens: null,
  cache_write_tokens: null,
  reasoning_tokens: null,
  cost: null,
};

const FIELDS = Object.keys(UNKNOWN_USAGE) as (keyof Usage)[];

const usageFrom = (figureOf: (field: keyof Usage) => number | null): Usage =>
  Object.fromEntries(FIELDS.map((field) => [field, figureOf(field)])) as Usage;

/** Checks reported usage. A number that is missing or invalid becomes null, which means unknown. */
export function reportedUsage(reported: Partial<Record<keyof Usage, unknown>>): Usage {
  return usageFrom((field) => {
    const value = reported[field];
    const isSound = field === 'cost' ? Number.isFinite(value) : Number.isSafeInteger(value);
    return isSound && Number(value) >= 0 ? Number(value) : null;
  });
}

/** A total is unknown if any part of it is. */
export function totalUsage(parts: Usage[]): Usage {
  if (parts.length === 0) return UNKNOWN_USAGE;
  return usageFrom((field) =>
    parts.reduce<number | null>(
      (sum, part) => (sum === null || part[field] === null ? null : sum + part[field]),
      0,
    ),
  );
}

function costOf(usage: Usage, price: Price): number | null {
  if (usage.input_tokens === null || usage.output_tokens === null) return null;
  const rates = price.long && usage.input_tokens > price.long.above ? price.long : price;
  const [read, written] = [usage.cached_tokens ?? 0, usage.cache_write_tokens ?? 0];
  const fresh = usage.input_tokens - read - written;
  if (fresh < 0) return null;
  const dollars =
    fresh * rates.input +
    read * (rates.cached_input ?? rates.input) +
    written * (rates.cache_write ?? rates.input) +
    usage.output_tokens * rates.output;
  return dollars / 1e6;
}

/** What some endpoints add to their usage. */
export interface ReportedCost {
  cost?: unknown;
  is_byok?: unknown;
  cost_details?: { upstream_inference_cost?: unknown } | null;
  cost_in_usd_ticks?: unknown;
}

/**
 * With the user's own key (BYOK), OpenRouter's `cost` is only its fee. xAI reports the cost in ticks of 1e-10 dollars.
 */
export function chargeOf({ cost, is_byok, cost_details, cost_in_usd_ticks: ticks }: ReportedCost): unknown {
  const upstream = cost_details?.upstream_inference_cost;
  if (typeof cost !== 'number') return typeof ticks === 'number' ? ticks / 1e10 : undefined;
  if (typeof upstream !== 'number') return is_byok ? undefined : cost;
  return (is_byok ?? upstream > cost) ? cost + upstream : cost;
}

/**
 * Uses the cost that the endpoint reports. If that cost is missing or 0, the price table is used when it has a price.
 */
export function priced(usage: Usage, price: Price | null): Usage {
  return { ...usage, cost: usage.cost || ((price && costOf(usage, price)) ?? usage.cost) };
}
