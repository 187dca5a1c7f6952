import { expect, test } from 'vitest';
import { stepsOf, withOutputs, withoutNumbers } from '../../scripts/manual/steps.js';

const page = (...blocks: string[][]): string =>
  blocks.map(([info, code]) => `Some text.\n\n\`\`\`${info}\n${code}\`\`\`\n`).join('\n');

test('a page gives its files and commands in order, and takes their new output', () => {
  const withText = (first: string, second: string): string =>
    page(
      ['sql file=a.sql', 'FROM t\n'],
      ['sh', 'one\n'],
      ['text', first],
      ['python', 'two\n'],
      ['text', second],
    );
  const before = withText('', 'old\n');
  const [file, one, two] = stepsOf(before);
  expect([file.file, one.code, two.language, two.shown?.text]).toEqual(['a.sql', 'one\n', 'python', 'old\n']);
  const outputs = new Map([one, two].map((step) => [step, `$& ${step.code}`]));
  expect(withOutputs(before, outputs)).toBe(withText('$& one\n', '$& two\n'));
});

test('a block that would be neither run nor compared is refused', () => {
  expect(() => stepsOf(page(['bash', 'one\n']))).toThrow('line 3');
  expect(() => stepsOf(page(['sh', 'one\n'], ['text', 'a\n'], ['text', 'b\n']))).toThrow('line 15');
});

test('outputs may differ in numbers and ids, but not in words or rows', () => {
  const shown = withoutNumbers('run   rate  id\na     0.25  1aaeb785e77d\n');
  expect(withoutNumbers('run  rate  id\na       1  d01b4416941d\n')).toBe(shown);
  expect(withoutNumbers('run  rate  id\na    NULL  d01b4416941d\n')).not.toBe(shown);
  expect(withoutNumbers('run  rate  id\n')).not.toBe(shown);
});
