// The price table that ships with the package, and a user's own over it.
import { parse, TomlError } from 'smol-toml';
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { type Price, priceSchema } from '../core/records.js';
import { readUserText } from '../core/text.js';

const EXAMPLE = 'Write a line for each model, such as: "openai:my-model" = { input = 0.5, output = 2 }';

function parseToml(file: string): Record<string, unknown> {
  try {
    return parse(readUserText(file));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new InputError(`${file}, line ${error.line}: ${cause}. ${EXAMPLE}`);
  }
}

/** Keys in any case, and numbers in quotes. */
function plain(value: unknown): unknown {
  if (value instanceof Date) return value.toISOString().slice(0, 10);
  if (typeof value === 'string')
    return /^\s*\$?\d*\.?\d+\s*$/.test(value) ? Number(value.replace('$', '')) : value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [
      key
        .trim()
        .replace(/([a-z])([A-Z])/g, '$1_$2')
        .toLowerCase()
        .replace(/[\s-]+/g, '_'),
      plain(part),
    ]),
  );
}

function readPrices(file: string): Map<string, Price> {
  const entries = Object.entries(parseToml(file));
  const isDate = ([name]: [string, unknown]): boolean => name.trim().toLowerCase() === 'date';
  const date = entries.find(isDate)?.[1];
  return new Map(
    entries
      .filter((entry) => !isDate(entry))
      .map(([name, given]) => {
        const price = priceSchema.safeParse(plain(typeof given === 'object' ? { date, ...given } : given));
        if (price.success) return [name.trim(), price.data];
        throw new InputError(
          `${file}: the price of "${name}" is wrong.\n${z.prettifyError(price.error)}\n${EXAMPLE}`,
        );
      }),
  );
}

/** By the whole spec or the model's name, and only exactly: two snapshots of one model can differ in price. */
export function findPrice(spec: string, file = process.env.BREAKPOINT_PRICES): Price | null {
  for (const path of [...(file ? [file] : []), packagePath('data', 'prices.toml')]) {
    const prices = readPrices(path);
    const price = prices.get(spec) ?? prices.get(spec.slice(spec.indexOf(':') + 1));
    if (price) return price;
  }
  return null;
}
