// Keeps the rest of a file that has syntax errors. The grammar's own recovery can swallow whole classes,
// so each logical line is tried alone, and one that fails gives way to a stand-in that keeps the blocks.
import type { Grammar } from './grammar.js';
import type { LogicalLine } from './tokens.js';

/** What must come before a clause for it to parse. */
const LEAD_IN: Record<string, string> = {
  elif: 'if 0:0\n',
  else: 'if 0:0\n',
  except: 'try:0\n',
  finally: 'try:0\n',
};

function parsesAlone(line: string, first: string, grammar: Grammar): boolean {
  const opensBlock = line.endsWith(':');
  if (first === '@') return grammar.accepts(`${line}\ndef f():0\n`);
  if (first === 'match' && opensBlock) return grammar.accepts(`${line}\n case 0:0\n`);
  const whole = opensBlock ? `${line}0\n` : `${line}\n`;
  if (first === 'case' && grammar.accepts(`match 0:\n ${whole}`)) return true;
  return grammar.accepts((Object.hasOwn(LEAD_IN, first) ? LEAD_IN[first] : '') + whole);
}

function standIn(line: string, opensBlock: boolean): string {
  const body = opensBlock ? '' : '0';
  const [header, keyword] = /^(?:async +)?(def|class) +[A-Za-z_]\w*/.exec(line) ?? [];
  if (header) return `${header}${keyword === 'def' ? '()' : ''}:${body}`;
  const clause = /^(?:elif|case)\b/.exec(line)?.[0];
  if (clause) return `${clause} 0:${body}`;
  if (/^except\b/.test(line)) return `except:${body}`;
  if (opensBlock) return 'if 0:';
  // As long as the line, so that the function around it ends where it did.
  return line.length < 2 ? '0' : `(${' '.repeat(line.length - 2)})`;
}

/** Overwrites the lines of the plain form that do not parse, and returns their offsets. */
export function replaceBrokenLines(bytes: Buffer, lines: readonly LogicalLine[], grammar: Grammar): number[] {
  const broken: number[] = [];
  lines.forEach(({ start: lineStart, end, tokens }, index) => {
    const { start, text: first } = tokens[0];
    const line = bytes.toString('latin1', start, end).trimEnd();
    if (parsesAlone(line, first, grammar)) return;
    broken.push(start);
    const next = lines[index + 1];
    const opensBlock = next !== undefined && next.tokens[0].start - next.start > start - lineStart;
    const replacement = standIn(line, opensBlock);
    bytes.fill(' ', start, end);
    if (replacement.length <= end - start) bytes.write(replacement, start, 'latin1');
  });
  return broken;
}
