import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BreakpointError } from '../../src/core/errors.js';
import { textDiff } from '../../src/core/text-diff.js';
import { partDiffs } from '../../src/schema/part-diffs.js';

function diffsOf(before: string, after: string | undefined, qualnames: string[]): (string | null)[] {
  const snapshot = JSON.stringify([{ path: 'm.py', content: 'before' }]);
  const blobs: Record<string, string | undefined> = { snapshot, before, after };
  const targets = qualnames.map((qualname) => ({ function_id: '', path: 'm.py', qualname, ordinal: 0 }));
  return partDiffs(
    { repo_id: '', targets, edits: [{ path: 'm.py', content: 'after' }] },
    {
      record: () => ({ snapshot: 'snapshot' }),
      blob(hash) {
        if (blobs[hash] === undefined) throw new BreakpointError('missing');
        return Buffer.from(blobs[hash]);
      },
    },
  );
}

test.each(['\n', '\r\n'])('each part has only its own change, with the line break %j', (lineBreak) => {
  const file = (a: number, b: number, c: number): string =>
    `\ufeffdef a(): return ${a}\n@mark(${b})\ndef b():\n def c(): return ${c}\n return ${b}`.replaceAll(
      '\n',
      lineBreak,
    );
  const diffs = diffsOf(file(0, 0, 0), file(1, 2, 3), ['b', 'b.c', 'a']);
  expect(diffs.map((diff) => applyPatch(file(0, 0, 0), diff ?? ''))).toEqual([
    file(0, 2, 0),
    file(0, 0, 3),
    file(1, 0, 0),
  ]);
});

test('a missing file gives no diff', () => {
  expect(diffsOf('def a(): 1\n', undefined, ['a'])).toEqual([null]);
});

test('a diff of a long text applies, at the line that it names', () => {
  const before = Array.from({ length: 300 }, (_, line) => `line ${line % 7}\n`).join('');
  const place = fc.nat(before.length);
  fc.assert(
    fc.property(place, fc.nat(400), fc.constantFrom('x', 'x\n', '\nx\n'), (at, removed, added) => {
      const after = before.slice(0, at) + added + before.slice(at + removed);
      expect(applyPatch(before, textDiff('m.py', before, after))).toBe(after);
    }),
    { seed: 1, numRuns: 50 },
  );
  const lines = before.split('\n').with(199, 'x');
  expect(textDiff('m.py', before, lines.join('\n'))).toContain('\n@@ -197,7 +197,7 @@\n');
});
