// Looks up a model's price, first in the user's price table and then in the table that comes with the package.
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { readToml, withPlainKeys } from '../core/toml.js';
import { type Price, priceSchema } from '../schema/agent.js';

const EXAMPLE = 'Write a line for each model, such as: "openai:my-model" = { input = 0.5, output = 2 }';

/** Accepts keys in upper or lower case, and numbers in quotes. */
function plain(value: unknown, where: string): unknown {
  if (value instanceof Date) return value.toISOString().slice(0, 10);
  if (typeof value === 'string')
    return /^\s*\$?\d*\.?\d+\s*$/.test(value) ? Number(value.replace('$', '')) : value;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(withPlainKeys(value, where, {}));
  return Object.fromEntries(fields.map(([key, part]) => [key, plain(part, where)]));
}

function readPrices(file: string): Map<string, Price> {
  const prices = new Map<string, Price>();
  const entries = Object.entries(readToml(file));
  const dated = entries.find(([name]) => name.trim().toLowerCase() === 'date');
  const date = dated ? (plain({ date: dated[1] }, file) as object) : {};
  for (const [name, given] of entries.filter((entry) => entry !== dated)) {
    const fields = plain(given, `${file}: "${name}"`);
    const price = priceSchema.safeParse(typeof fields === 'object' ? { ...date, ...fields } : fields);
    if (!price.success)
      throw new InputError(
        `${file}: the price of "${name}" is wrong.\n${z.prettifyError(price.error)}\n${EXAMPLE}`,
      );
    prices.set(name.trim(), price.data);
  }
  return prices;
}

/**
 * Looks for the whole spec, then for the model's name. If a name with a date is not listed, the name without the date
 * is used.
 */
export function findPrice(spec: string, file = process.env.BREAKPOINT_PRICES): Price | null {
  const tables = [...(file ? [file] : []), packagePath('data', 'prices.toml')].map(readPrices);
  for (const name of [spec, spec.replace(/[-@]20\d\d-?\d\d-?\d\d$/, '')]) {
    for (const prices of tables) {
      const price = prices.get(name) ?? prices.get(name.slice(name.indexOf(':') + 1));
      if (price) return price;
    }
  }
  return null;
}
