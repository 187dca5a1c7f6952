import { child } from '../../syntax.js';
import { argumentsOf, calledName, isPositional, isString, replacedByPart } from '../expressions.js';
import type { Mutator } from '../mutator.js';

/** These functions return a different type than their argument, so removing the call would only make the code crash. */
const CONVERTS =
  /^(?:len|type|range|enumerate|zip|next|any|all|sum|super|isinstance|callable|(?:has|get)attr|[A-Z].*)$/;
const KEEPS_KIND =
  /^(?:sorted|reversed|min|max|round|(?:deep)?copy|(?:norm|abs|real)path|(?:un)?quote|(?:un)?escape)$/;

/** `sorted(x)` becomes `x`, and `-x` becomes `x`. */
export const droppedWrapper: Mutator = {
  name: 'dropped_wrapper',
  invariant: 'ordering',
  mutate(site, body) {
    const { node, parent } = site;
    if (node.type === 'unary_operator') return [replacedByPart(site, child(node, 0), body)];
    if (node.type !== 'call' || /^(?:expression_statement|await|with_item|as_pattern)$/.test(parent.type))
      return [];
    const { text: name } = calledName(node);
    const given = argumentsOf(node);
    const isWrapper = given.length === 1 && child(node, 0).type === 'identifier' && !CONVERTS.test(name);
    if (!isWrapper && !KEEPS_KIND.test(name)) return [];
    const isLimiter = name === 'min' || name === 'max';
    if (isLimiter && given.filter(isPositional).length !== 2) return [];
    return given
      .slice(0, isLimiter ? 2 : 1)
      .filter(
        (part) =>
          isPositional(part) &&
          !isString(part) &&
          !/^(?:integer|float|generator_expression)$/.test(part.type),
      )
      .map((part) => replacedByPart(site, part, body));
  },
};
