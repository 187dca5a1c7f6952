import { runInNewContext } from 'node:vm';
import { z } from 'zod';
import { codeOf, InputError } from '../../core/errors.js';
import { filesUnder, textOf } from './lookup.js';
import { defineTool } from './tool.js';

const MAX_MATCHES = 100;
const SECONDS = 3;

function expressionOf(pattern: string): RegExp | undefined {
  // Python's inline flag and named groups are what a model reaches for.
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
      .map((file) => ({ file, lines: textOf(tree, file)?.split(/\r\n?|\n/) ?? [] }));
    const search = (): string[] =>
      files.flatMap(({ file, lines }) =>
        lines.flatMap((line, at) =>
          line.includes(pattern) || expression?.test(line)
            ? [`${file}:${at + 1}: ${line.trim().slice(0, 200)}`]
            : [],
        ),
      );
    let matches: string[];
    try {
      // The only way to interrupt an expression that backtracks without end.
      matches = runInNewContext('search()', { search }, { timeout: SECONDS * 1000 }) as string[];
    } catch (error) {
      if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      throw new InputError(`The search took more than ${SECONDS} s. Use a simpler pattern.`);
    }
    const more =
      matches.length > MAX_MATCHES
        ? [`[${matches.length - MAX_MATCHES} more: narrow the pattern or the path]`]
        : [];
    return [...matches.slice(0, MAX_MATCHES), ...more].join('\n') || 'No line matches.';
  },
});
