// Runs that the first release stored, under today's grader and prompts.

import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configureAgent } from '../../src/agents/agents.js';
import { PROMPTS } from '../../src/agents/prompts.js';
import { promptsHash } from '../../src/agents/prompts-used.js';
import { compare, evaluate, regrade, report, sql, stats } from '../../src/index.js';
import { contentsOf } from '../support/folders.js';
import { releasedWorkspace } from '../support/released.js';

test('an earlier run is never paid for again or pooled, and regrade brings it forward', async () => {
  const workspace = releasedWorkspace();
  const rows = async (query: string) => (await sql({ workspace, query })).rows;
  const grades = contentsOf(join(workspace, 'records', 'grade'));
  const [model] = await rows("FROM runs WHERE agent = 'openai:scripted' ORDER BY run");
  const run = String(model.run);
  const again = {
    workspace,
    set: String(model.set_name),
    agent: 'openai:scripted',
    baseUrl: 'http://127.0.0.1:9/v1',
    api: String(model.api),
    maxIterations: Number(model.max_iterations),
    testBudget: Number(model.test_budget),
  };
  for (const name of [undefined, run])
    await expect(evaluate({ ...again, run: name })).rejects.toThrow(
      /brief that has since changed[\s\S]*regrade[\s\S]*--run/,
    );
  const oracle = { workspace, set: 's', agent: 'oracle', limit: 4 };
  expect(await evaluate(oracle)).toMatchObject({ run: 's-oracle', pending: 0, solve_rate: 1 });
  await expect(evaluate({ ...oracle, samples: 9 })).rejects.toThrow('breakpoint regrade s-oracle');

  const VERDICTS = `SELECT attempt_id, solved FROM results WHERE run = '${run}' ORDER BY 1`;
  const before = await rows(VERDICTS);
  expect(await regrade({ workspace, runs: [run], gradeRuns: 1 })).toMatchObject({
    changed: [],
    brought_forward: [run],
  });
  expect(await rows(VERDICTS)).toEqual(before);
  expect(await rows('SELECT DISTINCT run FROM results WHERE grader_version = 2')).toEqual([{ run }]);
  expect(contentsOf(join(workspace, 'records', 'grade'))).toMatchObject(grades);

  expect(JSON.stringify((await stats({ workspace })).notices)).toContain('An earlier grader');
  await expect(stats({ workspace, by: ['agent'] })).rejects.toThrow('"breakpoint regrade"');
  await expect(compare({ workspace, a: run, b: 's-oracle' })).rejects.toThrow('An earlier grader');
  expect((await stats({ workspace, by: ['grader_version'] })).kind).toBe('solve_rate');
  expect((await report({ workspace })).path).toMatch(/html$/);
});

test("an attempt's id holds only the prompts that it can be sent", () => {
  const hashes = (): unknown[] =>
    ['command:true', 'openai:any', 'oracle'].flatMap((spec) => {
      const agent = configureAgent(spec, { dryRun: true });
      return (['remove', 'discovery'] as const).map((mode) =>
        [promptsHash(agent, mode), agent.harness].join(),
      );
    });
  const changedBy = (prompts: object): boolean[] => {
    const [saved, before] = [{ ...PROMPTS }, hashes()];
    Object.assign(PROMPTS, prompts);
    const after = hashes();
    Object.assign(PROMPTS, saved);
    return after.map((hash, at) => hash !== before[at]);
  };
  expect(changedBy({ another: 'A new prompt.' })).not.toContain(true);
  expect(changedBy({ system: '' })).toEqual([false, false, true, true, false, false]);
  expect(changedBy({ onlyNamed: '' })).toEqual([true, false, true, false, false, false]);
  expect(changedBy({ inPlace: '' })).toEqual([true, true, false, false, false, false]);
});
