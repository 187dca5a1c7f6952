import { expect, test } from 'vitest';
import { reviewBug } from '../../src/corruptions/adversary/review.js';

const ORIGINAL = `@cache
def f(a, b=1) -> int:
    """Doc."""
    # Kept.
    if a:
        b = g(a[1:], '#')
    return b
`;

test.each([
  ['b=1', 'b=2', 'changed_signature'],
  ['a, b=1', 'a, *, b=1', 'changed_signature'],
  [' -> int', '', 'changed_signature'],
  ['def', 'async def', 'changed_signature'],
  ['@cache', '@other', 'changed_signature'],
  ['return b', 'return a  # was b', 'added_comments'],
  ['return b', 'return a\n    # Kept.', 'added_comments'],
  ['Doc.', 'Doc, with a bug.', 'added_comments'],
  ['return b', '"was b"\n    return a', 'added_comments'],
  ["g(a[1:], '#')", 'g(\n  (a[1 :]), "#",\n)', 'unchanged'],
  ['    # Kept.\n', '    pass\n', 'unchanged'],
  ['    return b', '        return b', undefined],
  ['[1:]', '[:1]', undefined],
  ["'#'", "'# no comment'", undefined],
  ['if a', 'if not a', undefined],
])('%j to %j: %s', async (old, next, verdict) => {
  const [before, after] = [ORIGINAL, ORIGINAL.replace(old, next)].map((text) => Buffer.from(text));
  expect(await reviewBug(before, after, { qualname: 'f', ordinal: 0 })).toBe(verdict);
});
