// The two files that reach an attempt from outside: the user's instructions, and a command's report of its usage.
import { expect, test } from 'vitest';
import { ExtraUsage } from '../../src/agents/extra-usage.js';
import { readInstructions } from '../../src/agents/instructions.js';
import { readUsage } from '../../src/agents/shell/usage-file.js';
import { fileOf } from '../support/studies.js';

test('instructions are the same text however they were saved, and a bad file is refused', () => {
  const text = 'Think first.\n\n  Use {calls} and $& as they are, café.';
  const windows = `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`;
  for (const saved of [`${text}\n`, windows, Buffer.from(windows, 'utf16le')])
    expect(readInstructions(fileOf(saved))).toBe(text);
  const refused: [string | Buffer, RegExp][] = [
    [' \n', /is empty/],
    ['x'.repeat(50_001), /50,001 characters/],
    [Buffer.from([80, 75, 3, 4, 0, 0]), /not a text file/],
    [Buffer.from('café', 'latin1'), /Save it as UTF-8/],
    ['Use https://me:long-password@example.com', /password or key/],
  ];
  for (const [content, message] of refused) expect(() => readInstructions(fileOf(content))).toThrow(message);
});

function usageIn(content: string) {
  const attempt = { notes: new Set<string>(), extra: new ExtraUsage() };
  const usage = readUsage(attempt, fileOf(content), ['secret-value', '123456789']);
  const { json = '{}', notes } = attempt.extra;
  return { cost: usage?.cost, extra: JSON.parse(json), notes: [...attempt.notes, ...notes].join('\n') };
}

test('further keys get names that are safe in SQL, and hold no secret', () => {
  const odd = String.raw`{"cost": 1, "Steps": 9, "steps": 2, "$.a'b\"c": "NaN \ud800", "": 1, "loss": NaN, "pin": 123456789,
    "maxDepth": {"secret-value": ["a secret-value"]}, "secret-value": true}`;
  expect(usageIn(`\uFEFF${odd}`)).toEqual({
    cost: 1,
    extra: {
      steps: 2,
      a_b_c: 'NaN \uFFFD',
      loss: null,
      pin: '[key]',
      max_depth: { '[key]': ['a [key]'] },
      key: true,
    },
    notes: expect.stringContaining('left out of extra: "Steps", "".'),
  });
  expect(usageIn('[1]')).toEqual({
    cost: undefined,
    extra: {},
    notes: expect.stringContaining('no JSON object'),
  });
});

test('what does not fit is left out, and the cost and the other keys stay', () => {
  expect(usageIn(JSON.stringify({ log: 'x'.repeat(100_000), steps: 2, cost: 1 }))).toEqual({
    cost: 1,
    extra: { steps: 2 },
    notes: expect.stringContaining('left out of extra: "log".'),
  });
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, at) => [`k${at}`, at]));
  expect(Object.keys(usageIn(JSON.stringify(many)).extra)).toEqual(Object.keys(many).slice(0, 50));
});
