// Our own time for each attempt: the whole of `eval`, one attempt at a time, less the test runs and the
// scripted server. Compile checks, tools, the SDK, records and the index all count as ours. What a test run takes
// beyond pytest itself, to make, start and remove its work tree, is a column of its own.
// Arguments: budgets, such as 4/1.
import { evaluate } from '../../../src/index.js';
import { SESSION_TIMES } from '../../../src/pytest/session.js';
import { startScriptedServer } from '../../../tests/support/scripted-server.js';
import { describeMachine, printTable } from '../engine/setup.js';
import { nextCall } from './scripted-work.js';
import { forgetRuns, prepareSet, rowsIn, SET } from './setup.js';

const SAMPLES = 4;

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const workspace = await prepareSet('overhead');
  const server = await startScriptedServer(nextCall);
  const rows = [];
  let sessionsMs = 0;
  SESSION_TIMES.subscribe((ms) => {
    sessionsMs += ms as number;
  });
  for (const budget of args.length ? args : ['4/1', '8/2', '16/4']) {
    const [maxIterations, testBudget] = budget.split('/').map(Number);
    const options = {
      workspace: workspace.root,
      set: SET,
      agent: 'openai:scripted',
      baseUrl: server.baseUrl,
      jobs: 1,
    };
    // Code that is loaded on first use is no cost of each attempt.
    if (rows.length === 0) await evaluate({ ...options, maxIterations, testBudget, limit: 1 });
    forgetRuns(workspace);
    // The clock starts with the first attempt, after the command has checked the baseline by a test run.
    let started = 0;
    const onEvent = (event: { type: string; task?: string; done?: number }): void => {
      if (event.task?.endsWith('attempts') && event.done === 0)
        [started, sessionsMs, server.busy.ms] = [performance.now(), 0, 0];
    };
    const { graded } = await evaluate({ ...options, maxIterations, testBudget, samples: SAMPLES, onEvent });
    const totalMs = performance.now() - started;
    const [tests = { runs: 0, ms: 0 }] = await rowsIn<{ runs: number; ms: number }>(
      workspace,
      'SELECT count(*) AS runs, 1000 * sum(seconds) AS ms FROM test_runs',
    );
    const each = (ms: number): number => Math.round(ms / graded);
    rows.push({
      budget,
      attempts: graded,
      test_runs_each: tests.runs / graded,
      total_ms: each(totalMs),
      pytest_ms: each(tests.ms),
      work_trees_ms: each(sessionsMs - tests.ms),
      server_ms: each(server.busy.ms),
      our_ms: each(totalMs - sessionsMs - server.busy.ms),
    });
  }
  server.close();
  printTable(rows);
}
