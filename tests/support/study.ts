// A small study from `add` to `eval`, as commands, and what it should leave behind whatever happens on the way.
import { expect } from 'vitest';
import { sql } from '../../src/index.js';
import { startCli } from './cli.js';
import { SANDBOX } from './sandbox.js';

export const KEY = { OPENAI_API_KEY: 'dummy-key-of-the-worker' };

export const stepsOf = (source: string): Record<string, string[]> => ({
  add: ['add', source, '--baseline-runs', '1'],
  analyze: ['analyze'],
  screen: ['screen', '--sandbox', SANDBOX],
  select: ['select', 's', '--sql', "FROM functions WHERE qualname <> 'label'"],
  remove: ['corrupt', 's', '--min-failing', '2', '--sandbox', SANDBOX],
  mutate: [
    'corrupt',
    's',
    '--method',
    'mutate',
    '--max-mutants',
    '4',
    '--hold-out',
    '0.5',
    '--sandbox',
    SANDBOX,
  ],
  eval: ['eval', 's', '--agent', 'oracle', '--agent', 'noop', '--sandbox', SANDBOX],
});

export async function mustRun(workspace: string, args: string[], env = {}): Promise<string> {
  const { code, stdout, stderr } = await startCli(workspace, args, env).finished;
  expect(code, `${args.join(' ')}\n${stderr}`).toBe(0);
  return stdout;
}

const VIEWS = [
  'functions',
  'calls',
  'tests',
  'coverage',
  'candidates',
  'problems',
  'problem_failures',
  'results',
  'runs',
  'test_runs',
];

/** Every row of the main views, without times. */
export async function findingsIn(workspace: string): Promise<Record<string, unknown[]>> {
  const findings = {};
  for (const view of VIEWS) {
    const query = `SELECT COLUMNS(name -> name NOT IN ('seconds', 'message', 'transcript_blob')) FROM ${view} ORDER BY ALL`;
    findings[view] = (await sql({ workspace, query })).rows;
  }
  return findings;
}

export async function until(isSo: () => boolean | Promise<boolean>): Promise<void> {
  while (!(await isSo())) await new Promise((resolve) => setTimeout(resolve, 25));
}
