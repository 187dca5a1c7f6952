// Each kind of agent on regions and a revert, with real pytest. Only the model's replies are scripted.
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { describeRegion } from '../../src/agents/region-brief.js';
import { corrupt, type EvaluateOptions, evaluate, select, stats } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { startCluster, stopClusters, withRedis } from '../support/cluster.js';
import { KEY } from '../support/converse.js';
import { contentsOf, type Files, newFolder, newPath, writeFiles } from '../support/folders.js';
import { type Call, type Script, type ScriptedReply, scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { EXACT_REPAIR, REPAIR, secretsIn, slugSets, TEXT_FILE } from '../support/slugs.js';

const { workspace, rows, make } = slugSets();
beforeAll(make);
afterAll(stopClusters);

const SLOW = { tags: ['slow'] };
const SUBMIT: Call = ['submit', {}];
const FINISH: Call = ['finish', {}];
const WRONG = { ...REPAIR, [TEXT_FILE]: REPAIR[TEXT_FILE].replace('.upper()', '') };
const writing = (files: Files): Call[] =>
  Object.entries(files).map(([file_path, content]) => ['write_file', { file_path, content }]);

let runs = 0;

async function resultOf(set: string, agent: string, options: Partial<EvaluateOptions> = {}) {
  const run = `run-${++runs}`;
  await evaluate({ workspace, set, agent, run, gradeRuns: 1, sandbox: SANDBOX, ...options });
  return (await rows('FROM results WHERE run = $run', { run }))[0];
}

async function play(set: string, replies: ScriptedReply[] | Script, options: Partial<EvaluateOptions> = {}) {
  for (const name of ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY']) vi.stubEnv(name, KEY);
  const { baseUrl, requests } = await scriptedModel(
    Array.isArray(replies) ? ({ turn }) => replies[turn] ?? 'I am done.' : replies,
  );
  const result = await resultOf(set, options.agent ?? `openai:model-${runs}`, { baseUrl, ...options });
  return { result, requests, brief: requests[0].brief, answers: requests.at(-1)?.answers ?? [] };
}

describe('the brief', () => {
  const regionOf = (functions: number, files: number) => ({
    targets: Array.from({ length: functions }, (_, n) => ({
      function_id: `${n}`,
      path: `part${n % files}.py`,
      qualname: `step${n}`,
      ordinal: 0,
    })),
    parts: [],
  });

  test.each(['remove', 'discovery'] as const)('names the placeholder in %s mode', (mode) => {
    const briefWith = (placeholder?: string) => describeRegion({ ...regionOf(2, 1), placeholder }, mode)[0];
    expect(briefWith()).toContain('replaced by `pass`');
    expect(briefWith('raise NotImplementedError')).toContain('replaced by `raise NotImplementedError`');
  });

  test('stays short for a large region', () => {
    const brief = describeRegion(regionOf(900, 90), 'remove').join('\n');
    expect(brief).toMatch(/900 functions in 90 files[\s\S]*and 500 functions in 50 other files/);
    expect(brief.length).toBeLessThan(2000);
  });
});

describe('a model', () => {
  test(
    'writes whole files with its own helpers, and stops when all tests are shown and pass',
    SLOW,
    async () => {
      const { result, brief, requests } = await play('shown', [writing(EXACT_REPAIR), [SUBMIT]]);
      expect(result).toMatchObject({ solved: true, stop_reason: 'solved', submissions: 1, notes: null });
      expect(brief).toContain('- slugs/text.py: `initials`, `slug`, `symbols`');
      expect(brief).toMatch(
        /Private helpers.*deleted[\s\S]*Write these first:\n\n- slugs\/text.py: `symbols`\n/,
      );
      expect(brief).toContain("TypeError: 'NoneType' object is not subscriptable");
      expect(brief).not.toMatch(/unseen|_secret_words/);
      expect(requests[0].tools.map((tool) => tool.function.name)).not.toContain('finish');
    },
  );

  test('learns nothing about the unseen tests, and goes on until it finishes', async () => {
    const looking: Call[] = [
      ['search_code', { pattern: 'secret.' }],
      ['list_file_functions', { file_path: TEXT_FILE }],
      ['read_function', { file_path: TEXT_FILE, function_name: 'words' }],
      ['read_file', { file_path: 'tests/test_text.py' }],
    ];
    const { result, brief, answers } = await play('blind', [
      looking,
      [...writing(WRONG), SUBMIT],
      [...writing(REPAIR), FINISH],
      [SUBMIT],
      [FINISH],
    ]);
    expect(brief).toMatch(/unseen tests count[\s\S]*Importing slugs.text fails:[\s\S]*AND = symbols\(\)/);
    // The changelog is hidden only for a revert.
    expect(secretsIn([brief, ...answers].join())).toEqual(['secret_note']);
    const [afterWrong, afterRight] = [answers[6], answers[10]].map((text) => text.split('Tool calls')[0]);
    expect(afterWrong).toMatch(/^The tests that you can see pass \(1\)/);
    expect(afterRight).toBe(afterWrong);
    expect(answers[9]).toContain('You have not submitted your latest work');
    // The unfair test fails, because the message has other words.
    expect(result).toMatchObject({
      solved: true,
      stop_reason: 'finished',
      solved_at_submission: 2,
      held_out_score: 1,
    });
  });

  test('sees the shown half only, and may end with a plain reply', SLOW, async () => {
    const { result, brief, answers } = await play(
      'half',
      [[SUBMIT], [...writing(EXACT_REPAIR), SUBMIT], [['search_code', { pattern: 'def test_' }]]],
      { agent: 'anthropic:model' },
    );
    expect(result).toMatchObject({ solved: true, stop_reason: 'finished', tool_calls: 5 });
    const heldOut = await rows(`SELECT split_part(test_id, '::', 2) AS name FROM problem_failures
      JOIN problems USING (problem_id) WHERE set_name = 'half' AND is_held_out`);
    expect(heldOut.length).toBeGreaterThan(0);
    for (const { name } of heldOut) expect([brief, ...answers].join()).not.toContain(name);
  });

  test('keeps its last call for work that it has not submitted', async () => {
    const { result, answers } = await play(
      'blind',
      [[...writing(WRONG), SUBMIT], [...writing(REPAIR), ['list_directory', {}]], [SUBMIT]],
      { maxIterations: 6 },
    );
    expect(answers.at(-1)).toMatch(/not run[\s\S]*edits that you have not submitted. Only submit/);
    expect(result).toMatchObject({ solved: true, stop_reason: 'max_iterations', allowed_tool_calls: 6 });
  });

  const TOO_LONG = { status: 400, message: 'prompt is too long', code: 'context_length_exceeded' };
  const REFUSAL = { text: 'I will not go on.', finish: 'refusal' } as const;

  test('is graded on the work that it had saved when it refuses', async () => {
    const { result } = await play('blind', [writing(REPAIR), REFUSAL]);
    expect(result).toMatchObject({ solved: true, stop_reason: 'refused', solved_at_submission: 1 });
  });

  test.for([
    ['context_full', TOO_LONG],
    ['blocked', { status: 400, message: 'It was filtered.', code: 'content_filter' }],
  ] as const)('is graded on its latest saved work after %s', SLOW, async ([stop_reason, ending]) => {
    const replies = [[...writing(WRONG), SUBMIT], writing(REPAIR)];
    const { result } = await play('blind', () => replies.shift() ?? ending);
    expect(result).toMatchObject({ solved: true, stop_reason, submissions: 2 });
  });

  test('keeps its last submission if it is stopped with no new work that compiles', SLOW, async () => {
    const broken = writing({ [TEXT_FILE]: 'def (' });
    const { result } = await play('blind', [[...writing(REPAIR), SUBMIT], broken, REFUSAL]);
    expect(result).toMatchObject({ solved: true, stop_reason: 'refused', submissions: 1 });
    expect((await play('blind', [REFUSAL])).result).toMatchObject({ solved: false, submissions: 0 });
  });

  test(
    'is told at once what will not count, and saves several functions without a test run',
    SLOW,
    async () => {
      const saved = (function_name: string, code: string) => ({ file_path: TEXT_FILE, function_name, code });
      const { result, answers } = await play('shown', [
        writing({ 'tests/test_text.py': '' }),
        writing({ [TEXT_FILE]: 'def (' }),
        writing({ [TEXT_FILE]: REPAIR[TEXT_FILE].replace('symbols()["&"]', '"und"') }),
        [['save_functions', { functions: [saved('slug', 'def slug(text): return 1'), saved('absent', '')] }]],
      ]);
      expect(answers).toEqual([
        expect.stringContaining('Tests and configuration cannot be changed'),
        expect.stringContaining('does not compile'),
        expect.stringMatching(/will not count.*AND/),
        expect.stringMatching(/absent was not saved[\s\S]*Saved slugs\/text.py/),
      ]);
      expect(result).toMatchObject({ solved: false, submissions: 0 });
    },
  );

  test('keeps its edits when its context fills', SLOW, async () => {
    const padded = {
      ...REPAIR,
      'slugs/words.py': `${'# A long comment.\n'.repeat(500)}${REPAIR['slugs/words.py']}`,
    };
    const reading: Call[] = [['read_file', { file_path: 'slugs/words.py' }]];
    const replies = [writing(padded), ...Array(10).fill(reading), [SUBMIT], [FINISH]];
    const { result } = await play('blind', ({ messages, turn }) =>
      JSON.stringify(messages).length > 50_000
        ? { status: 400, message: 'prompt is too long', code: 'context_length_exceeded' }
        : replies[turn],
    );
    expect(result).toMatchObject({ solved: true, stop_reason: 'finished' });
    expect(result.context_drops).toBeGreaterThan(0);
  });

  test('with the swe tools finds no secret from its shell', SLOW, async () => {
    const creating = Object.entries(REPAIR).map(([path, file_text]): Call => ['create', { path, file_text }]);
    const { result, answers } = await play(
      'blind',
      [
        [['bash', { command: 'python -m pytest -q; grep -rao "[a-z_]*secret_[a-z]*" .' }]],
        [...creating, SUBMIT],
      ],
      { tools: 'swe' },
    );
    expect(secretsIn(answers.join())).toEqual(['secret_note']);
    expect(result).toMatchObject({ solved: true, stop_reason: 'finished' });
  });

  test('repairs a revert without its release notes', SLOW, async () => {
    const code = 'def initials(text):\n    return "".join(word[0] for word in text.upper().split())\n';
    const { result, brief, answers } = await play('revert', [
      [['search_code', { pattern: 'secret_note' }]],
      [['replace_function', { file_path: TEXT_FILE, function_name: 'initials', code }]],
    ]);
    expect(brief).toMatch(/^Something in this repository's source is broken/);
    expect(answers[0]).toMatch(/^No line matches/);
    expect(result).toMatchObject({ solved: true, mode: 'discovery', notes: null });
  });
});

test('budgets grow unless they are fixed, and a run over several sizes is one solver', SLOW, async () => {
  await select({ workspace, set: 'sizes', sql: "FROM functions WHERE qualname = 'slug'" });
  for (const recipe of [{}, { scope: 'module', dropPrivate: true, holdOut: 1 }] as const)
    await corrupt({ workspace, set: 'sizes', minFailing: 1, sandbox: SANDBOX, ...recipe });
  const agent = `module:${join(newFolder({ 'idle.mjs': 'export default () => {};' }), 'idle.mjs')}`;
  const callsWith = async (options: Partial<EvaluateOptions>) => {
    const { run } = await resultOf('sizes', agent, options);
    const found = await rows('SELECT allowed_tool_calls FROM results WHERE run = $run ORDER BY 1', { run });
    return found.map((row) => row.allowed_tool_calls);
  };
  expect(await callsWith({})).toEqual([16, 18]);
  expect(await callsWith({ maxIterations: 16 })).toEqual([16, 16]);
  const found = await stats({ workspace, where: "set_name = 'sizes'" });
  expect(found.rows).toMatchObject([{ problems: 2 }, { problems: 2 }]);
  // The solver must be the same one as on a set without regions.
  expect(await callsWith({ maxIterations: 30 })).toEqual([30, 30]);
  expect(await rows('SELECT fixed_budgets FROM runs WHERE max_iterations = 30')).toEqual([
    { fixed_budgets: null },
  ]);
});

test('a module is not stopped when the shown tests pass', SLOW, async () => {
  const source = `export default async (task) => {
    for (const calls of ${JSON.stringify([WRONG, REPAIR].map((files) => [...writing(files), SUBMIT]))})
      for (const [name, args] of calls) if (!task.isOver) await task.call(name, args);
  };`;
  const result = await resultOf('blind', `module:${join(newFolder({ 'own.mjs': source }), 'own.mjs')}`);
  expect(result).toMatchObject({ solved: true, submissions: 2, stop_reason: 'finished' });
});

test('a command finds no secret, and is graded on the files that it leaves', SLOW, async () => {
  const files = newFolder(REPAIR);
  const line = `cat "$BREAKPOINT_TASK"; grep -rah "secret" .; cp -R ${files}/. .`;
  const result = await resultOf('blind', `command:${line}`, { mount: [files] });
  expect(result).toMatchObject({ solved: true, time_limit: 1800, allowed_seconds: 1827 });
  const [{ text }] = await rows('SELECT text FROM turns WHERE attempt_id = $id', { id: result.attempt_id });
  expect(text).toContain('unseen tests count');
  expect(secretsIn(String(text))).toEqual(['secret_note']);
});

test('a person goes on after the shown tests pass, and gets the verdict on submitting', SLOW, async () => {
  const { folder = '' } = await evaluate({ workspace, set: 'blind', agent: 'human', out: newPath('desk') });
  const given = contentsOf(folder as string);
  expect(given['HUMAN_EVAL_README.md']).toMatch(/unseen tests count[\s\S]*Importing slugs.text fails/);
  expect(secretsIn(JSON.stringify(given))).toEqual(['secret_note']);
  const said = async (action: string, files: Files): Promise<string> =>
    (await cli(workspace, 'human', action, writeFiles(folder as string, files))).stdout;
  expect(await said('test', WRONG)).toMatch(/^The tests that you can see pass.*\n\n3 test runs left/);
  expect(await said('test', REPAIR)).toMatch(/^The tests that you can see pass.*\n\n2 test runs left/);
  expect(await said('submit', {})).toContain('The attempt is over: solved');
});

test('oracle solves every set, and noop and search end without solving a region', SLOW, async () => {
  for (const set of ['shown', 'half', 'blind', 'raising', 'revert']) {
    expect(await resultOf(set, 'oracle')).toMatchObject({ solved: true, notes: null });
    for (const agent of set === 'revert' ? ['noop'] : ['noop', 'search'])
      expect(await resultOf(set, agent)).toMatchObject({ solved: false, status: 'graded' });
  }
});

withRedis('a worker gives a region its budgets, and hides the notes of a revert', SLOW, async () => {
  const { url, store, addWorker } = await startCluster();
  await addWorker();
  const queued = { queue: url, store };
  const { result, brief } = await play('blind', [[...writing(REPAIR), SUBMIT], [FINISH]], queued);
  expect(brief).toMatch(/You have 18 tool calls[\s\S]*Importing slugs.text fails/);
  expect(result).toMatchObject({ solved: true, held_out_score: 1, allowed_tool_calls: 18 });
  const { answers } = await play('revert', [[['search_code', { pattern: 'secret_note' }]]], queued);
  expect(answers[0]).toMatch(/^No line matches/);
});
