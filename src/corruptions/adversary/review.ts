// The checks on a written bug that need no test run.
import type { FunctionRef } from '../../python/definitions.js';
import { decodeSource } from '../../python/encoding.js';
import { locateFunction } from '../../python/functions.js';
import { firstLineOf, lastLineOf } from '../../python/layout.js';
import { stringLiteral } from '../../python/literals.js';
import { child, type SyntaxNode } from '../../python/syntax.js';

interface FunctionParts {
  signature: string;
  body: string;
  /** Comments, and strings that stand as statements. */
  prose: string[];
}

const plain = (text: string): string => text.replace(/\s+/g, ' ').trim();

async function readingOf(source: Buffer, ref: FunctionRef): Promise<FunctionParts> {
  const { module, definition } = await locateFunction(decodeSource(source), ref);
  const { text, lines } = module;
  const { node, decorators } = definition;
  const prose: string[] = [];
  /** Describes the code in a form that ignores layout, the style of quotes and redundant parentheses. */
  const shapeOf = (part: SyntaxNode): string => {
    const loose = part.type === 'expression_statement' ? stringLiteral(child(part, 0), text) : undefined;
    if (loose) prose.push(plain(loose.value));
    if (loose || part.type === 'pass_statement') return '';
    const literal = stringLiteral(part, text);
    if (literal) return JSON.stringify(literal);
    const written = text.slice(part.start, part.end);
    if (part.children.length === 0) return written.replace(/\s+/g, '');
    // The syntax tree has no node for `async` or for the colons of a slice.
    const marks =
      part.type === 'slice' ? written.replace(/[^:]+/g, '_') : /^async\b/.test(written) ? 'async' : '';
    return `${part.type}${marks} ${part.text}(${part.children.map(shapeOf).filter(Boolean).join()})`;
  };
  const isAsync = text.startsWith('async', node.start);
  const signature = [isAsync, ...[...decorators, ...node.children.slice(0, -1)].map(shapeOf)].join();
  const body = shapeOf(child(node, -1));

  let at = lines.startOf(firstLineOf(module, definition));
  const end = lines.endOf(lastLineOf(module, definition));
  const tokens = module.logicalLines
    .flatMap((line) => line.tokens)
    .filter(({ start }) => start >= at && start < end);
  for (const token of [...tokens, { start: end, end }]) {
    prose.push(...(text.slice(at, token.start).match(/#[^\r\n]*/g) ?? []).map(plain));
    at = token.end;
  }
  return { signature, body, prose };
}

/** Returns the reason to reject the new version of a function, if there is one. Both files must parse. */
export async function reviewBug(
  original: Buffer,
  written: Buffer,
  ref: FunctionRef,
): Promise<'changed_signature' | 'added_comments' | 'unchanged' | undefined> {
  const [before, after] = [await readingOf(original, ref), await readingOf(written, ref)];
  if (before.signature !== after.signature) return 'changed_signature';
  for (const said of after.prose) {
    const at = before.prose.indexOf(said);
    if (at < 0) return 'added_comments';
    before.prose.splice(at, 1);
  }
  return before.body === after.body ? 'unchanged' : undefined;
}
