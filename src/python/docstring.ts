// The value of a docstring, as Python's `ast.get_docstring` gives it.
import { docstringOf } from './definitions.js';
import { stringLiteral } from './literals.js';
import { child, type SyntaxNode } from './syntax.js';

const TAB_SIZE = 8;

const withoutTabs = (line: string): string =>
  line.replace(
    /([^\t\r]*)\t/g,
    (_, text: string) => text + ' '.repeat(TAB_SIZE - ([...text].length % TAB_SIZE)),
  );

/** Follows `inspect.cleandoc`. */
function cleaned(value: string): string {
  const lines = value.split('\n');
  const [first = '', ...rest] = value.includes('\t') ? lines.map(withoutTabs) : lines;
  let margin = Number.POSITIVE_INFINITY;
  for (const line of rest) {
    const indent = line.search(/\S/);
    if (indent >= 0) margin = Math.min(margin, indent);
  }
  const kept = [
    first.trimStart(),
    ...(Number.isFinite(margin) ? rest.map((line) => line.slice(margin)) : rest),
  ];
  return kept.slice(kept.findIndex(Boolean), kept.findLastIndex(Boolean) + 1).join('\n');
}

/** Null if the function has no docstring. */
export function docstringValue(definition: SyntaxNode, source: string): string | null {
  const statement = docstringOf(definition, source);
  const literal = statement && stringLiteral(child(statement, 0), source);
  return literal ? cleaned(literal.value) : null;
}
