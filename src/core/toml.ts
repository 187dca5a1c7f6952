// Reads TOML files that users write, and accepts several spellings of each key.
import { parse, TomlError } from 'smol-toml';
import { InputError } from './errors.js';
import { readUserText } from './text.js';

export function readToml(file: string): Record<string, unknown> {
  try {
    return parse(readUserText(file));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    throw new InputError(
      `${file}, line ${error.line}: ${cause}. Correct the TOML.\n${error.codeblock.trimEnd()}`,
    );
  }
}

/** Converts a table's keys to snake case, and replaces each synonym with its usual name. */
export function withPlainKeys(
  table: unknown,
  where: string,
  synonyms: Record<string, string>,
): Record<string, unknown> {
  const plain = new Map<string, unknown>();
  for (const [key, value] of Object.entries(table ?? {})) {
    const word = key
      .trim()
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toLowerCase()
      .replace(/[\s-]+/g, '_');
    const name = Object.hasOwn(synonyms, word) ? (synonyms[word] as string) : word;
    if (plain.has(name))
      throw new InputError(`${where} gives "${name}" twice, once as "${key}". Remove one of the two keys.`);
    plain.set(name, value);
  }
  return Object.fromEntries(plain);
}
