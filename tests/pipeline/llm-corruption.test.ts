// The real openai client, a scripted server on loopback, and real pytest.

import { beforeAll, expect, test, vi } from 'vitest';
import { type CorruptOptions, corrupt, select, sql } from '../../src/index.js';
import { readBlob } from '../../src/store/blobs.js';
import { Workspace } from '../../src/store/workspace.js';
import { addWithPytest } from '../support/fixtures.js';
import { newFolder, newPath } from '../support/folders.js';
import { GAUGE } from '../support/gauge.js';
import { type Call, type ModelRequest, type ScriptedReply, scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';

const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows;
const submit = (body: string, header = 'def percent(part, whole):'): Call[] => [
  ['submit_bug', { code: `${header}\n    ${body}\n` }],
];
const BUG = submit('return clamp(part * 100 // whole, 0, 99)');

async function write(
  name: string,
  script: (request: ModelRequest) => ScriptedReply,
  options: Partial<CorruptOptions> = {},
) {
  const { baseUrl, requests } = await scriptedModel(script);
  const run = () =>
    corrupt({
      workspace,
      set: 'one',
      method: 'llm',
      model: `openai:scripted-${name}`,
      baseUrl,
      sandbox: SANDBOX,
      ...options,
    });
  const tries = () => rows(`FROM bug_attempts WHERE model = 'openai:scripted-${name}' ORDER BY error`);
  return { result: await run(), requests, run, tries };
}

beforeAll(async () => {
  vi.stubEnv('OPENAI_API_KEY', 'dummy-key-for-tests');
  await addWithPytest(workspace, GAUGE, 'gauge');
  await select({
    workspace,
    set: 'one',
    sql: "FROM functions WHERE qualname IN ('percent', 'unused', 'plural')",
  });
});

test('a model revises on feedback until its bug is accepted, and is never paid twice', {
  tags: ['slow'],
}, async () => {
  const replies: ScriptedReply[] = [
    [['read_function', { file_path: 'gauge/bars.py', function_name: 'clamp' }]],
    submit('return 1', 'def percent(part, whole=1):'),
    submit('return 1  # wrong on purpose'),
    submit('return ('),
    submit('return clamp( (part*100)//whole, 0, 100 )'),
    submit('return clamp(part * 100 // whole, 0, 100) if part >= 0 else 1'),
    BUG,
  ];
  const prices = `${newFolder({ 'prices.toml': '"openai:scripted-main" = { input = 1, output = 10 }' })}/prices.toml`;
  const { result, requests, run, tries } = await write('main', ({ turn }) => replies[turn], { prices });
  expect(result).toMatchObject({
    problems: 1,
    rejected: { not_covered: 1, too_few_failing: 1 },
    cost: expect.closeTo(0.0014, 8),
  });
  expect(requests[0].brief).toMatch(/# Round down[\s\S]*Tests that run it: 7[\s\S]*def test_full_bar/);
  expect(requests.at(-1)?.messages.at(-1)?.content).toMatch(
    /1 tests fail, and at least 2 must[\s\S]*test_percent\[-1-0\]/,
  );
  const [made] = await tries();
  expect(made).toMatchObject({
    verdicts: 'changed_signature, added_comments, invalid, unchanged, too_few_failing, accepted',
    tool_calls: 7,
    test_runs: 2,
    input_tokens: 700,
  });
  expect(readBlob(new Workspace(workspace), String(made.transcript_blob)).toString()).toContain(
    'wrong on purpose',
  );
  expect(await rows('SELECT problem_id, method, failing_tests FROM problems')).toEqual([
    { problem_id: made.problem_id, method: 'llm', failing_tests: 3 },
  ]);
  expect(await run()).toEqual(result);
  expect(requests).toHaveLength(7);
});

test('the budgets end a model that gets nowhere, and its reason is stored', { tags: ['slow'] }, async () => {
  const harmless = await write('harmless', () => submit('return clamp(100 * part // whole, 0, 100)'), {
    testBudget: 2,
  });
  expect(await harmless.tries()).toMatchObject([
    { rejection: 'too_few_failing', stop_reason: 'test_budget', test_runs: 2 },
  ]);
  const idle = await write('idle', () => 'Let me think.', { maxIterations: 3 });
  expect(idle.result).toMatchObject({ problems: 0, rejected: { no_submission: 1 }, cost: null });
  expect(idle.requests).toHaveLength(3);
});

test('an outage is no verdict: what was used is kept, and the next command tries again', async () => {
  let isDown = true;
  const { result, run, tries } = await write('outage', ({ turn }) => {
    if (turn === 0) return [['list_directory', {}]];
    return isDown ? { status: 503, message: 'overloaded' } : BUG;
  });
  expect(result).toMatchObject({
    rejected: { model_error: 1 },
    last_error: expect.stringContaining('overloaded'),
  });
  isDown = false;
  expect((await run()).problems).toBe(1);
  expect(await tries()).toMatchObject([
    { rejection: 'model_error', input_tokens: 100 },
    { rejection: null, input_tokens: 200 },
  ]);
});
