import { createContext, runInContext } from 'node:vm';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { codeOf, InputError } from '../../core/errors.js';
import type { Tree } from '../../repos/tree.js';
import { filesUnder, textOf } from './lookup.js';
import { defineTool } from './tool.js';

const MAX_MATCHES = 100;
const SECONDS = 3;

/** Cached because every attempt on a repository searches the same files. The size is roughly in bytes. */
const recentLines = new LRUCache<string, string[]>({
  maxSize: 2 ** 26,
  sizeCalculation: (lines) => lines.reduce((size, line) => size + line.length + 40, 200),
});

function linesOf(tree: Tree, file: string): string[] {
  const read = (): string[] => textOf(tree, file)?.split(/\r\n?|\n/) ?? [];
  if (tree.edited.has(file)) return read();
  const key = `${tree.hashOf(file)} ${file}`;
  const lines = recentLines.get(key) ?? read();
  recentLines.set(key, lines);
  return lines;
}

const timed = createContext();

/** Runs in a `vm` context, which is the only way to interrupt a regular expression that backtracks forever. */
function withinTime(search: () => string[]): string[] {
  timed.search = search;
  try {
    return runInContext('search()', timed, { timeout: SECONDS * 1000 }) as string[];
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new InputError(`The search took more than ${SECONDS} s. Use a simpler pattern.`);
  } finally {
    timed.search = undefined;
  }
}

function expressionOf(pattern: string): RegExp | undefined {
  // Models often write the inline flag and named groups in Python's syntax, so we translate them.
  const source = pattern.replace(/^\(\?i\)/, '').replaceAll('(?P<', '(?<');
  try {
    return new RegExp(source, pattern.startsWith('(?i)') ? 'i' : '');
  } catch {
    return undefined;
  }
}

export const searchCode = defineTool({
  name: 'search_code',
  description:
    'Find the lines that match a regular expression or hold a plain text, in every text file. Python files come first.',
  parameters: z.object({
    pattern: z.string().min(1).describe('A regular expression, or plain text'),
    path: z.string().default('.').describe('A folder or file to search in'),
  }),
  run({ tree }, { pattern, path }) {
    const expression = expressionOf(pattern);
    const files = filesUnder(tree, path)
      .sort((a, b) => Number(b.endsWith('.py')) - Number(a.endsWith('.py')))
      .map((file) => ({ file, lines: linesOf(tree, file) }));
    const matches = withinTime(() => {
      const found: string[] = [];
      for (const { file, lines } of files)
        lines.forEach((line, at) => {
          if (line.includes(pattern) || expression?.test(line))
            found.push(`${file}:${at + 1}: ${line.trim().slice(0, 200)}`);
        });
      return found;
    });
    const more =
      matches.length > MAX_MATCHES
        ? [`[${matches.length - MAX_MATCHES} more: narrow the pattern or the path]`]
        : [];
    return [...matches.slice(0, MAX_MATCHES), ...more].join('\n') || 'No line matches.';
  },
});
