// The sentences of the report's first screen, on results whose truth is known.
import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { withStudy } from '../../src/pipeline/with-study.js';
import { findingsOn } from '../../src/report/findings/findings.js';
import { spearmanInterval } from '../../src/stats/correlation.js';
import { generator } from '../../src/stats/generator.js';
import { outcomes, workspaceOf } from '../support/studies.js';

async function findingsOf(rows) {
  const workspace = await workspaceOf(rows, { set: 's' });
  const { findings, metric } = await withStudy({ workspace }, (study) => findingsOn('s', study));
  const about = (topic: string) => findings.filter((one) => one.topic === topic);
  const said = (topic: string) =>
    about(topic)
      .map(({ text }) => text)
      .join(' ');
  return { said, about, metric };
}

test('a planted cause is named, and a column that only repeats the outcome is not', async () => {
  const rows = [...simulate({ agents: [...'abcdefg'], problems: 80, repos: 6 })];
  const { said, metric } = await findingsOf(rows.map((row) => ({ ...row, leak: Number(row.solved) })));
  const rate = (100 * rows.filter(({ agent, solved }) => agent === 'g' && solved).length) / 80;
  expect(said('agents')).toContain(`g solved ${rate.toFixed(1)}% (`);
  expect(said('agents')).toContain('of 7 agents');
  expect(metric).toBe('code_line_count');
  expect(said('hardness')).toMatch(/^Problems are harder if they have a higher code_line_count/);
  expect(said('prediction')).toMatch(/^The metrics predict .* AUC is 0\.\d{3} \(0\.\d{3} to 0\.\d{3}\)/);
  expect(said('caution')).toContain('differences between the 6 repositories');
});

test('few attempts give exact rates, the effect of errors, and what to run', async () => {
  const { said, about } = await findingsOf([...outcomes('a', '1111111100'), ...outcomes('b', '1e00000000')]);
  expect(said('agents')).toMatch(
    /^a solved 80\.0% \(49\.0% to 94\.3%\) of 10 problems\. b solved 11\.1% \(2\.0% to 43\.5%\) of 9 problems\./,
  );
  expect(about('hardness')).toMatchObject([{ next: { command: 'breakpoint import problems FILE' } }]);
  expect(said('prediction')).toMatch(/^The data cannot say/);
  expect(said('caution')).toContain('"b" has a rate of 10.0% to 20.0%');
});

test('a strong agent that tried only the long functions does not make them look easy', async () => {
  const random = generator(1);
  const marks = (rate: number) => Array.from({ length: 60 }, () => Number(random() < rate)).join('');
  const sized = (from: number) => (at: number) => ({
    problem_id: `p${from + at}`,
    code_line_count: from + at,
  });
  const { said, about, metric } = await findingsOf([
    ...outcomes('weak', marks(0.2), sized(1)),
    ...outcomes('strong', marks(0.8), sized(61)),
  ]);
  expect(metric).toBeUndefined();
  expect(about('hardness')[0]?.next).not.toBeNull();
  expect(said('prediction')).not.toMatch(/^The metrics predict/);
  expect(said('caution')).toContain('cover different problems');
});

test('metrics that are noise are seldom named as a cause', { tags: ['slow'] }, async () => {
  let named = 0;
  for (let seed = 0; seed < 40; seed++) {
    const random = generator(1000 + seed);
    const rows = [...simulate({ agents: ['a'], problems: 19, repos: 2, seed })];
    const { metric } = await findingsOf(rows.map((row) => ({ ...row, solved: random() < 0.5 })));
    named += Number(metric !== undefined);
  }
  expect(named).toBeLessThanOrEqual(4);
});

test('the interval of a rank correlation', () => {
  // tanh(atanh(0.5) ± 1.959964 * sqrt(1.125 / 27))
  expect(spearmanInterval(0.5, 30).map((end) => end.toFixed(3))).toEqual(['0.148', '0.740']);
});
