// Runs Harbor, mini-swe-agent and Inspect, and imports what they write.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, corrupt, exportSet, importResults, select, sql, transcript } from '../../src/index.js';
import { newFolder, newPath, writeFiles } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { completion, runTool, uv } from '../support/outside-tools.js';

const SLOW = { tags: ['slow'] };
const withUv = test.skipIf(!uv && !process.env.CI);

const rowsIn = (workspace: string) => async (query: string) =>
  (await sql({ workspace, query })).rows.map((row) => Object.values(row).map(String).join(' '));

withUv(
  'Harbor runs an export, and its jobs join the problems (needs uv, Python 3.12, bubblewrap, tmux and Debian)',
  SLOW,
  async () => {
    const [workspace, folder] = [newPath(), newFolder({})];
    const [stage, rows] = [{ workspace, set: 'two', jobs: 1 }, rowsIn(workspace)];
    // The environment has no other Python to offer than the system's.
    await add({ workspace, sources: ['pypi:itsdangerous==2.2.0'], python: '/usr/bin/python3' });
    await select({ ...stage, sql: "FROM functions WHERE qualname = 'base64_decode'" });
    await corrupt(stage);
    await corrupt({ ...stage, method: 'mutate', holdOut: 0.5 });
    await exportSet({ ...stage, format: 'harbor', out: join(folder, 'tasks') });

    const harbor = (...words: string[]) => runTool('harbor==0.26.0', folder, 'harbor', ...words);
    const environment = {
      import_path: 'harbor_bubblewrap:Bubblewrap',
      kwargs: { images: newPath('images') },
    };
    async function run(job_name: string, config: object): Promise<void> {
      const job = { job_name, environment, n_concurrent_trials: 1, ...config };
      writeFiles(folder, { 'job.json': JSON.stringify(job) });
      await harbor('run', '--config', 'job.json', '--quiet', '--yes');
    }
    const imported = async (name: string) =>
      (await importResults({ workspace, files: [join(folder, 'jobs', name)] })).files[0];
    const statsOf = (name: string) =>
      JSON.parse(readFileSync(join(folder, 'jobs', name, 'result.json'), 'utf8')).stats;

    await run('checks', {
      n_attempts: 2,
      datasets: [{ path: 'tasks' }],
      agents: [{ name: 'oracle' }, { name: 'nop' }],
    });
    expect(await imported('checks')).toMatchObject({ set_name: 'two', attempts: 8, solved: 4, errors: 0 });
    expect(
      await rows(`SELECT agent, method, held_out_share > 0, qualname, list(sample ORDER BY sample), avg(solved::INT)
        FROM results GROUP BY ALL ORDER BY ALL`),
    ).toEqual([
      'nop mutate true base64_decode 0,1 0',
      'nop remove false base64_decode 0,1 0',
      'oracle mutate true base64_decode 0,1 1',
      'oracle remove false base64_decode 0,1 1',
    ]);

    let isKeyValid = false;
    const { baseUrl } = await scriptedModel(({ model, turn }) => {
      if (model === 'locked' && !isKeyValid) return { status: 401, message: 'Bad key' };
      const keystrokes = 'shopt -q login_shell && command -v python && python -m pytest --version\n';
      const commands = turn === 0 ? [{ keystrokes, duration: model === 'slow' ? 50 : 10 }] : [];
      return completion({
        content: JSON.stringify({ analysis: '', plan: '', commands, task_complete: turn > 0 }),
      });
    });
    const terminus = (model: string, more = {}) => ({
      name: 'terminus-2',
      model_name: `openai/${model}`,
      kwargs: { api_base: baseUrl, record_terminal_session: false },
      ...more,
    });
    const [removal] = await rows("SELECT problem_id FROM problems WHERE method = 'remove'");
    await run('models', {
      datasets: [{ path: 'tasks', task_names: [`*${removal}`] }],
      retry: { max_retries: 1, exclude_exceptions: ['AgentTimeoutError'] },
      agents: [terminus('gpt-4o-mini'), terminus('locked'), terminus('slow', { override_timeout_sec: 2 })],
    });
    const OUTCOMES = `SELECT agent, sample, solved, stop_reason, split_part(error, ':', 1) FROM results
      WHERE agent LIKE 'terminus%' ORDER BY ALL`;
    await imported('models');
    expect(statsOf('models').n_retries).toBe(1);
    expect(await rows(OUTCOMES)).toEqual([
      'terminus-2 / openai/gpt-4o-mini 0 false null null',
      'terminus-2 / openai/locked 0 null null AuthenticationError',
      'terminus-2 / openai/slow override_timeout_sec=2 0 false time_limit null',
    ]);
    const [attempt] = await rows("SELECT attempt_id FROM results WHERE agent LIKE '%mini'");
    const { entries } = await transcript({ workspace, attempt });
    expect(entries.find(({ role }) => role === 'tool')?.text).toMatch(
      /\n\/opt\/venv\/bin\/python\npytest \d/,
    );

    isKeyValid = true;
    await harbor('job', 'resume', '--job-path', 'jobs/models', '--filter-error-type', 'AuthenticationError');
    expect(await imported('models')).toMatchObject({ attempts: 3, errors: 0, added: 0 });
    expect((await rows(OUTCOMES)).slice(1, -1)).toEqual(['terminus-2 / openai/locked 0 false null null']);
    const { n_input_tokens, n_cache_tokens, n_output_tokens, cost_usd } = statsOf('models');
    expect(
      await rows(
        'SELECT sum(input_tokens), sum(cached_tokens), sum(output_tokens), round(1e6 * sum(cost)) FROM results',
      ),
    ).toEqual([`${n_input_tokens} ${n_cache_tokens} ${n_output_tokens} ${Math.round(1e6 * cost_usd)}`]);
  },
);

withUv("mini-swe-agent's trajectories give a report its costs (needs uv and Python 3.12)", SLOW, async () => {
  const commands = ['echo hello', 'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT'];
  // The first reply has no command, and the agent rejects it.
  const { baseUrl } = await scriptedModel(({ messages, answers }) => {
    const call = { name: 'bash', arguments: JSON.stringify({ command: commands[answers.length] }) };
    const tool_calls = [{ id: `call${answers.length}`, type: 'function', function: call }];
    return completion({ content: 'I look.', ...(messages.length > 2 && { tool_calls }) });
  });
  const script = `import pathlib, sys
import litellm.cost_calculator
from minisweagent.run.benchmarks.swebench import RunBatchProgressManager, process_instance
config = {
    "agent": {"system_template": "Be brief.", "instance_template": "{{task}}", "step_limit": 5},
    "environment": {"environment_class": "local"},
    "model": {"model_name": "openai/gpt-4o-mini", "model_kwargs": {"api_base": sys.argv[1]}},
}
for name in ["o__n-1", "o__n-2"]:
    process_instance({"instance_id": name, "problem_statement": "Fix it."}, pathlib.Path("out"), config, RunBatchProgressManager(2))`;
  const folder = newFolder({
    'out/preds.json': '{}',
    'mine.json': '{"resolved_ids": ["o__n-1"], "unresolved_ids": ["o__n-2"]}',
  });
  await runTool('mini-swe-agent==2.4.6', folder, 'python', '-c', script, baseUrl);
  const workspace = newPath();
  await importResults({ workspace, files: [join(folder, 'out'), join(folder, 'mine.json')] });
  expect(
    await rowsIn(workspace)(
      'SELECT agent, problem_id, solved, turns, tool_calls, input_tokens, cached_tokens, round(1e6 * cost) FROM results ORDER BY ALL',
    ),
  ).toEqual(['mine o__n-1 true 3 2 300 120 54', 'mine o__n-2 false 3 2 300 120 54']);
});

withUv("Inspect's retried and invalidated samples count once (needs uv and Python 3.12)", SLOW, async () => {
  const task = `import os
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import includes
from inspect_ai.solver import solver
@solver
def scripted():
    async def solve(state, generate):
        if state.sample_id == 3 and os.environ["ANSWER"] == "yes, or crash":
            raise RuntimeError("crash")
        state.output = ModelOutput.from_content("mockllm", os.environ["ANSWER"])
        return state
    return solve
@task
def quiz():
    return Task(dataset=[Sample(id=n, input="?", target="yes") for n in (1, 2, 3)], solver=scripted(), scorer=includes())`;
  const script = `import os, shutil
from inspect_ai import eval, eval_retry
from inspect_ai.log import ProvenanceData, invalidate_samples, read_eval_log, write_eval_log
for kind in ["eval", "json"]:
    def run(start, source, answer, name, **more):
        os.environ["ANSWER"] = answer
        shutil.copy(start(source, display="none", log_format=kind, log_dir="logs", **more)[0].location, f"{name}.{kind}")
    run(eval, "quiz.py", "yes, or crash", "1", model="mockllm/model", max_samples=1)
    run(eval_retry, f"1.{kind}", "yes", "2")
    log = read_eval_log(f"2.{kind}")
    write_eval_log(invalidate_samples(log, [log.samples[0].uuid], ProvenanceData(author="me")), f"3.{kind}")
    run(eval_retry, f"3.{kind}", "no", "4")`;
  const folder = newFolder({ 'quiz.py': task });
  await runTool('inspect-ai==0.3.298', folder, 'python', '-c', script);
  const CASES = {
    1: 'true true null',
    12: 'true true true',
    32: 'null true true',
    1234: 'false true true',
    4321: 'false true true',
  };
  for (const kind of ['eval', 'json']) {
    for (const [logs, expected] of Object.entries(CASES)) {
      const workspace = newPath();
      await importResults({ workspace, files: [...logs].map((name) => join(folder, `${name}.${kind}`)) });
      const outcomes = await rowsIn(workspace)('SELECT solved FROM results ORDER BY problem_id');
      expect(outcomes.join(' '), `${logs} as ${kind}`).toBe(expected);
    }
  }
});
