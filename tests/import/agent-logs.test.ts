// Harbor's jobs, mini-swe-agent's trajectories and SWE-smith's reports. real-tools.test.ts has the tools write them.
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withInput } from '../../src/import/files/input-file.js';
import type { ImportedAttempt } from '../../src/import/results/attempts.js';
import { resultFilesIn } from '../../src/import/results/folders.js';
import { loadResults } from '../../src/import/results/import-results.js';
import { Tries } from '../../src/import/results/tries.js';
import { clean, type ImportResultsOptions, importResults, remove, sql, transcript } from '../../src/index.js';
import { type Files, newFolder, newPath } from '../support/folders.js';

const OURS = '0123456789abcdef0123';
const time = (second: number) => new Date(1e12 + 1000 * second).toISOString();

const trial = (name: string, reward: number | null, more: object = {}, second = 0) => ({
  id: `id-${name}-${second}`,
  task_name: 'hello',
  trial_name: name,
  source: 'bench',
  config: { job_id: 'job-1' },
  agent_info: { name: 'bot', version: '1', model_info: { name: 'm', provider: 'p' } },
  verifier_result: reward === null ? null : { rewards: { reward } },
  started_at: time(second),
  finished_at: time(second + 1),
  ...more,
});
const threw = (exception_type: string) => ({ exception_info: { exception_type, exception_message: 'why' } });

function job(trials: ReturnType<typeof trial>[], files: Files = {}, attempts = 1): string {
  const totals = { id: 'job-1', n_total_trials: trials.length, stats: { n_completed_trials: trials.length } };
  return newFolder({
    'result.json': JSON.stringify(totals),
    'config.json': JSON.stringify({ n_attempts: attempts }),
    ...Object.fromEntries(trials.map((one) => [`${one.trial_name}/result.json`, JSON.stringify(one)])),
    ...files,
  });
}

function read(path: string, options: Partial<ImportResultsOptions> = {}) {
  const known = { functions: async () => [], idsOfSet: async () => new Set<string>() };
  return withInput(resultFilesIn(path)[0], {}, (file) => loadResults(file, options, known));
}

const rowsOf = async (workspace: string, columns: string) =>
  (await sql({ workspace, query: `SELECT ${columns} FROM results ORDER BY ALL` })).rows.map((row) =>
    Object.values(row).map(String).join(' '),
  );

const ask = { source: 'user', message: [{ type: 'text', text: 'Fix it.' }, { type: 'image' }] };
const act = (id: string) => ({
  source: 'agent',
  message: `Step ${id}`,
  tool_calls: [{ tool_call_id: id, function_name: 'bash', arguments: { command: 'ls' } }],
  observation: { results: [{ source_call_id: id, content: 'a.py' }] },
});
const atif = (steps: object[], more = {}) =>
  JSON.stringify({ schema_version: 'ATIF-v1.8', agent: { name: 'bot' }, steps, ...more });

describe('Harbor', () => {
  test.each([
    [1, {}, { solved: true, score: 1 }],
    [0.5, {}, { solved: false, score: 0.5 }],
    [null, {}, { solved: null, error: 'It has no reward' }],
    [1, threw('AgentTimeoutError'), { solved: true, stop_reason: 'time_limit' }],
    [0, threw('KeyError'), { solved: false, stop_reason: 'KeyError' }],
    [0, threw('ApiRateLimitError'), { solved: null, error: 'ApiRateLimitError: why' }],
    [0, { ...threw('ApiRateLimitError'), reward_valid: true }, { solved: false }],
    [0, { ...threw('AgentTimeoutError'), reward_valid: false }, { solved: null }],
    [null, threw('VerifierTimeoutError'), { solved: null, error: 'VerifierTimeoutError: why' }],
    [1, { step_results: [{ step_name: 'a', ...threw('ApiError') }] }, { solved: null }],
    [1, { task_name: `org/my-repo-${OURS}` }, { problem_id: OURS, repo: 'my-repo' }],
    [1, { task_name: 'swe-bench/o__n-12' }, { problem_id: 'o__n-12', repo: 'o/n' }],
    [1, { task_name: '7' }, { problem_id: 'bench/7' }],
  ])('a reward of %s with %j is read as %j', async (reward, more, expected) => {
    expect((await read(job([trial('a', reward, more)]))).attempts).toMatchObject([expected]);
  });

  test('settings keep agents apart, and addresses and keys do not', async () => {
    const given = (kwargs: object) => ({ config: { job_id: 'job-1', agent: { kwargs } } });
    const folder = job([
      trial('a', 1, given({ api_base: 'http://a', llm_kwargs: { api_key: 'one' } })),
      trial('b', 1, given({ api_base: 'http://b', api_key: 'two' })),
      trial('c', 1, given({ reasoning_effort: 'high', temperature: 0 })),
    ]);
    expect((await read(folder)).attempts).toMatchObject([
      { run: 'bot / p/m job-1', sample: 0 },
      { run: 'bot / p/m job-1', sample: 1 },
      { agent: 'bot / p/m reasoning_effort=high', temperature: 0, sample: 0 },
    ]);
    await expect(read(folder, { agent: 'one' })).rejects.toThrow('leave out --agent');
  });

  test('usage is summed over steps, and a continued trajectory repeats nothing', async () => {
    const step = (step_name: string) => ({ step_name, agent_result: { n_input_tokens: 5, cost_usd: 0.25 } });
    const folder = job(
      [trial('a', 1, { step_results: [step('x'), step('y')] }), trial('b', 1), trial('c', 1)],
      {
        'a/steps/x/agent/trajectory.json': atif([ask, act('1')], { continued_trajectory_ref: 'more.json' }),
        'a/steps/x/agent/more.json': atif([{ ...act('1'), is_copied_context: true }, act('2')]),
        'a/steps/y/agent/trajectory.json': atif([act('3')]),
        'b/agent/trajectory.json': atif([ask], { final_metrics: { total_prompt_tokens: 7 } }),
        'c/agent/trajectory.json': '{"steps": [',
      },
    );
    const { attempts, notes } = await read(folder);
    expect(attempts).toMatchObject([
      { input_tokens: 10, cost: 0.5, turns: 3, tool_calls: 3 },
      { input_tokens: 7, cost: null },
      { solved: true },
    ]);
    expect(notes).toEqual([expect.stringContaining('not valid ATIF: "c".')]);
    expect((await read(join(folder, 'b/agent/trajectory.json'))).attempts).toMatchObject([
      { input_tokens: 7 },
    ]);
  });

  test('half a result is left out only if Harbor did not count it', async () => {
    const { attempts, notes } = await read(job([trial('a', 1)], { 'b/result.json': '' }));
    expect([attempts.length, notes]).toEqual([1, [expect.stringContaining('Left out 1 trial')]]);
    await expect(read(job([trial('a', 1)], { 'a/result.json': '{"id": ' }))).rejects.toThrow(
      'not valid JSON',
    );
  });

  test.each([
    [
      'only the totals',
      () => newFolder({ 'result.json': '{"n_total_trials": 1, "stats": {"n_trials": 1}}' }),
    ],
    ['not from 0 to 1', () => job([trial('a', 7)])],
    ['it has the scores x, y', () => job([trial('a', 1, { verifier_result: { rewards: { x: 1, y: 0 } } })])],
    ['Upgrade', () => job([trial('a', 1, { schema_version: 2 })])],
    ['names neither its task nor its outcome', () => join(newFolder({ 't.json': atif([ask]) }), 't.json')],
  ])('a refusal says "%s"', (cause, make) => expect(read(make())).rejects.toThrow(cause));

  /** Imports each job in turn, without a database, and returns the trials that count. */
  async function counted(paths: string[], options = {}): Promise<string> {
    const [tries, stored] = [new Tries([]), new Map<string, ImportedAttempt>()];
    for (const path of paths) {
      const file = await read(path, options);
      tries.place(file, 'run' in options, () => stored.values());
      for (const attempt of file.attempts) {
        const earlier = stored.get(`${attempt.run} ${attempt.sample}`);
        if (earlier && tries.compare(attempt, earlier) <= 0) continue;
        stored.set(`${attempt.run} ${attempt.sample}`, attempt);
        tries.remember(attempt);
      }
    }
    return [...stored.values()]
      .map(({ extra, solved }) => `${JSON.parse(extra).trial_name}=${solved}`)
      .join(' ');
  }

  test('a trial counts once, however its job was cut, resumed, retried or graded again', async () => {
    const [a, cancelled, c] = [
      trial('a', 1),
      trial('b', null, threw('CancelledError'), 1),
      trial('c', 0, {}, 9),
    ];
    const [stopped, resumed] = [job([a, cancelled], {}, 2), job([a, c], {}, 2)];
    const other = (more = {}) => job([trial('z', 0, { config: { job_id: 'job-2', ...more } }, 20)]);
    const regraded = other({ source_trial: { trial_id: a.id } });
    expect(await counted([stopped, resumed, stopped])).toBe('a=true c=false');
    expect(await counted([resumed, stopped])).toBe('a=true c=false');
    expect(await counted([join(resumed, 'c'), join(resumed, 'a'), resumed])).toBe('c=false a=true');
    expect(await counted([join(resumed, 'c'), job([a], {}, 2)])).toBe('c=false a=true');
    expect(await counted([stopped, job([a, trial('b', 1, {}, 5)], {}, 2)])).toBe('a=true b=true');
    expect(await counted([job([a]), regraded, job([a])])).toBe('z=false');
    expect(await counted([regraded, job([a])])).toBe('z=false');
    expect(await counted([job([a]), other()])).toBe('a=true z=false');
    expect(await counted([job([a]), other()], { run: 'both' })).toBe('a=true z=false');
  });

  test('a resumed job replaces its error, and its transcript lasts as long as its run', async () => {
    const workspace = newPath();
    const files = { 'c/agent/trajectory.json': atif([ask, act('1')]) };
    const nop = trial('n', 0, { agent_info: { name: 'nop' } });
    await importResults({ workspace, files: [job([trial('b', null, threw('CancelledError'))])] });
    await importResults({ workspace, files: [job([trial('c', 1, {}, 9), nop], files)] });
    await remove({ workspace, what: 'run', name: 'nop job-1', yes: true });
    for (const path of readdirSync(join(workspace, 'blobs'), { recursive: true }))
      utimesSync(join(workspace, 'blobs', String(path)), 1, 1);
    await clean({ workspace });
    const [row, ...others] = await rowsOf(workspace, 'attempt_id, set_name, solved');
    expect([row.slice(21), others]).toEqual(['bench true', []]);
    expect((await transcript({ workspace, attempt: row.slice(0, 20) })).entries).toMatchObject([
      { role: 'user', text: 'Fix it.\n[image]' },
      { role: 'assistant', text: 'Step 1', seconds: null },
      { role: 'tool', name: 'bash', arguments: '{"command":"ls"}', text: 'a.py' },
    ]);
  });
});

describe('SWE-smith and mini-swe-agent', () => {
  const report = JSON.stringify({
    resolved: 1,
    unresolved: 1,
    total: 3,
    ids_resolved: ['a'],
    ids_unresolved: ['b'],
  });
  const usage = { input_tokens: 9, output_tokens: 2 };
  const trajectory = JSON.stringify({
    trajectory_format: 'mini-swe-agent-1.1',
    info: { exit_status: 'Submitted', model_stats: { instance_cost: 0.5 } },
    messages: [
      {
        object: 'response',
        output: [{ content: [{ text: 'Hm.' }] }, {}],
        usage,
        extra: { actions: [{ command: 'ls' }] },
      },
      { type: 'function_call_output', output: 'a.py' },
    ],
  });

  test('a prediction without a report is an error if its folder names it, and is noted otherwise', async () => {
    const whole = await read(newFolder({ 'report.json': report, 'c/run_instance.log': '' }, 'my-run'));
    expect(whole.attempts.map((one) => `${one.agent} ${one.problem_id} ${one.solved}`)).toEqual([
      'my-run a true',
      'my-run b false',
      'my-run c null',
    ]);
    expect((await read(newFolder({ 'report.json': report }))).notes).toEqual([
      expect.stringContaining('does not name 1 prediction'),
    ]);
    const timedOut = newFolder({ 'd/report.json': '{"timed_out": true, "timeout": 90}' }, 'my-run');
    expect((await read(join(timedOut, 'd'))).attempts).toMatchObject([
      { agent: 'my-run', problem_id: 'd', solved: false },
    ]);
  });

  test('trajectories and their report are one set of attempts, in either order', async () => {
    const folder = newFolder({ 'report.json': report, 'a/a.traj.json': trajectory }, 'my-run');
    const workspace = newPath();
    const { files } = await importResults({ workspace, files: [join(folder, 'a')], agent: 'my-run' });
    expect(files[0]).toMatchObject({ errors: 1, notes: [expect.stringContaining('cannot count yet')] });
    const both = await importResults({ workspace, files: [folder] });
    expect(both.files).toMatchObject([{ added: 1 }, { added: 0, solved: 1, errors: 0, notes: [] }]);
    expect(
      await rowsOf(workspace, 'problem_id, solved, error, cost, input_tokens, tool_calls, stop_reason'),
    ).toEqual(['a true null 0.5 9 1 finished', 'b false null null null null null']);
  });
});
