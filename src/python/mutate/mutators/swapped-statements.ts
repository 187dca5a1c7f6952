import { child, dottedName, type SyntaxNode } from '../../syntax.js';
import type { Body } from '../body.js';
import { swapped } from '../expressions.js';
import type { Mutator } from '../mutator.js';
import { isReliedOn } from '../names.js';
import { hasOwnLines } from '../statements.js';

/** The name that a statement changes: `x` in `x = 1`, `x[k] = 1` and `x.append(1)`. */
function changedBy(statement: SyntaxNode): string {
  const step = child(statement, 0);
  if (statement.type !== 'expression_statement' || !/^(?:call|(?:augmented_)?assignment)$/.test(step.type))
    return '';
  const target = child(step, 0);
  return dottedName(step.type === 'call' || target.type === 'subscript' ? child(target, 0) : target);
}

function uses(statement: SyntaxNode, name: string, body: Body): boolean {
  const words = body.tokensIn(statement).map(({ text }) => text);
  return ` ${words.join(' ')} `.includes(` ${name.replaceAll('.', ' . ')} `);
}

/** Two adjacent statements are swapped, if one statement uses a name that the other changes. */
export const swappedStatements: Mutator = {
  name: 'swapped_statements',
  invariant: 'ordering',
  mutate({ node: first, parent, index }, body) {
    const second = child(parent, index + 1);
    const [one, other] = [changedBy(first), changedBy(second)];
    if (!one || !other || !(uses(second, one, body) || uses(first, other, body))) return [];
    if (!hasOwnLines(first, body) || !hasOwnLines(second, body) || isReliedOn(first, body)) return [];
    // A comment would end up next to the wrong statement.
    const { lines } = body.module;
    const above = lines.startOf(lines.lineAt(first.start) - 1);
    const around = body.text({ start: above, end: lines.endOf(lines.lineAt(second.end)) });
    return around.includes('#') ? [] : [swapped(first, second, body)];
  },
};
