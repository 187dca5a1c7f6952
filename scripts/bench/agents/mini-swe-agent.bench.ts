// Tries the documented recipe: the real mini-swe-agent in the sandbox, against a scripted server on loopback.
// The replies are scripted, so this shows that the parts fit, and nothing about a model.
import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { packagePath } from '../../../src/core/package.js';
import { evaluate } from '../../../src/index.js';
import { type Script, startScriptedServer } from '../../../tests/support/scripted-server.js';
import { printTable } from '../engine/setup.js';
import { environmentWith, prepareSet, rowsIn, SET } from './setup.js';

const RECIPE = packagePath('docs/examples/mini-swe-agent.sh');
const TESTS = 'python -m pytest -q toolz/tests/test_itertoolz.py | tail -3';

/** Repairs `first`, and gives up on the other functions. */
const repairing: Script = ({ turn, brief }) => {
  const repair = "sed -i 's/^    pass$/    return next(iter(seq))/' toolz/itertoolz.py";
  const steps = brief.includes('body of first ') ? [TESTS, repair, TESTS] : [];
  return [['bash', { command: steps[turn] ?? 'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT' }]];
};

export async function run(): Promise<void> {
  const workspace = await prepareSet('mini');
  const mini = await environmentWith('mini', ['mini-swe-agent==2.4.6']);
  const python = dirname(dirname(realpathSync(`${mini}/bin/python`)));
  const scripts: [string, Script, number?][] = [
    ['scripted', repairing],
    ['refused', () => ({ status: 401, message: 'no such key' }), 1],
  ];
  for (const [name, script, limit] of scripts) {
    const server = await startScriptedServer(script);
    Object.assign(process.env, {
      OPENAI_BASE_URL: server.baseUrl,
      OPENAI_API_KEY: 'dummy-key-for-benchmarks',
    });
    await evaluate({
      workspace: workspace.root,
      set: SET,
      run: name,
      limit,
      agent: `command:${RECIPE} --model openai/scripted`,
      mount: [mini, python, RECIPE],
      env: ['OPENAI_BASE_URL', 'OPENAI_API_KEY'],
      jobs: 1,
    }).finally(server.close);
  }
  printTable(
    await rowsIn(
      workspace,
      `SELECT run, qualname, status, solved, stop_reason, input_tokens, cost, had_network, safety_flags, seconds, left(error, 50) AS error
       FROM results ORDER BY run DESC, qualname`,
    ),
  );
}
