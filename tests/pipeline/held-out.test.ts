// Holding out tests fairly, from `corrupt` to the scores, with real pytest.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { describeProblems } from '../../src/cli/corrupt-text.js';
import { splitTests } from '../../src/corruptions/split-tests.js';
import { CallGraph } from '../../src/difficulty/measures/call-graph.js';
import { shownSuite } from '../../src/grading/shown.js';
import { type CorruptResult, corrupt, evaluate, plot, remove, select, sql, stats } from '../../src/index.js';
import { suiteFor } from '../../src/jobs/pooled-suite.js';
import { type Evidence, evidenceOf } from '../../src/pytest/evidence.js';
import type { Problem } from '../../src/schema/subjects.js';
import { listRecords, readRecord } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { addWithPytest } from '../support/fixtures.js';
import { dedent, newFolder, newPath } from '../support/folders.js';
import { problemOf } from '../support/problems.js';
import { SANDBOX } from '../support/sandbox.js';
import { suiteOf } from '../support/suites.js';

const SOURCE = dedent(`
  class Till:
      def __init__(self):
          self._coins = []

      def add(self, coin):
          """Refuses a float with the error "whole coins only"."""
          if isinstance(coin, float):
              raise TypeError("whole coins only")
          if coin is None:
              raise TypeError("nothing was inserted")
          if coin < 1:
              raise ValueError(f"cannot accept {coin} as payment")
          self._coins.append(coin)

      def total(self):
          return sum(self._coins)

      def label(self):
          return f"holds {self.total()} cents"
  `);

const FILES = {
  'README.md': 'Without a coin, you get `TypeError: nothing was inserted`.\n',
  'till.py': SOURCE,
  'tests/data/secret_coins.txt': '31 11',
  'tests/data/shared.txt': '5',
  'tests/test_till.py': `
    from pathlib import Path

    import pytest
    from till import Till

    DATA = Path(__file__).parent / "data"
    SECRET_TOTAL = 42


    def filled(*coins):
        till = Till()
        for coin in coins:
            till.add(int(coin))
        return till


    def test_wording():
        with pytest.raises(ValueError, match="cannot accept 0 as payment"):
            filled(0)


    def test_private():
        assert filled(1)._coins == [1]


    def test_docstring():
        with pytest.raises(TypeError, match="whole coins only"):
            Till().add(0.5)


    def test_readme():
        with pytest.raises(TypeError, match="nothing was inserted"):
            Till().add(None)


    @pytest.mark.parametrize("coin", [0, -1])
    def test_refuses(coin):
        with pytest.raises(ValueError):
            filled(coin)


    def test_label():
        assert filled((DATA / "shared.txt").read_text()).label() == "holds 5 cents"


    def test_secret():
        assert filled(*(DATA / "secret_coins.txt").read_text().split()).total() == SECRET_TOTAL


    def test_data():
        assert (DATA / "shared.txt").read_text() == "5"
    `,
};

const WORDING =
  "It wants the wording of the message f'cannot accept {coin} as payment', which the solver cannot see.";
const PRIVATE = 'It wants the private name _coins, which the solver cannot see.';
const NAME = "regexp_replace(test_id, '.*::test_', '')";

const SLOW = { tags: ['slow'] };

const untraced = ({ targets }: Problem): Evidence => ({
  graph: new CallGraph(
    targets.map((target) => ({ ...target, start_line: 1, end_line: 1 })),
    [],
  ),
});

const workspace = newPath();
const store = new Workspace(workspace);
const rows = async (query: string) => (await sql({ workspace, query })).rows.map(Object.values);
const choose = (set: string) => select({ workspace, set, sql: "FROM functions WHERE qualname = 'Till.add'" });
const verdictsIn = (set: string, where: string) =>
  rows(`SELECT ${NAME}, status, reason FROM held_out_tests
    WHERE problem_id IN (SELECT problem_id FROM problems WHERE set_name = '${set}') AND (${where}) ORDER BY 1`);

async function problemIn(set: string) {
  const [[id]] = await rows(`SELECT problem_id FROM problems WHERE set_name = '${set}'`);
  const problem = readRecord(store, 'candidate', id);
  return { problem, suite: await suiteFor({ workspace: store, sandbox: SANDBOX }, problem) };
}

/** Runs an agent that submits this module. */
function solve(run: string, content: string, samples = 1) {
  const code = `export default async (task) => {
    await task.call('write_file', ${JSON.stringify({ file_path: 'till.py', content })});
    await task.call(task.tools.at(-1).name, {});
  };`;
  const agent = `module:${join(newFolder({ 'agent.mjs': code }), 'agent.mjs')}`;
  return evaluate({ workspace, set: 'all', agent, run, samples, gradeRuns: 1 });
}

const REWRITTEN = SOURCE.replaceAll('_coins', '_money').replace(
  'cannot accept {coin} as payment',
  'bad: {coin}',
);

let made: CorruptResult;
beforeAll(async () => {
  await addWithPytest(workspace, FILES);
  await choose('all');
  made = await corrupt({ workspace, set: 'all', scope: 'module', holdOut: 1 });
});

test('with every test held out, only those that want unseen wording or a private name are left out', async () => {
  expect(await verdictsIn('all', 'true')).toEqual([
    ['docstring', 'held_out', null],
    ['label', 'held_out', null],
    ['private', 'left_out', PRIVATE],
    ['readme', 'held_out', null],
    ['refuses[-1]', 'held_out', null],
    ['refuses[0]', 'held_out', null],
    ['secret', 'held_out', null],
    ['wording', 'left_out', WORDING],
  ]);
  expect(made.held_out).toEqual({ tests: 6, shown_instead: 0, left_out: 2 });
  expect(describeProblems(made)).toContain('Held out: 6 tests. Unfair: 2 more (25.0% of those checked)');
});

test('the agent has no trace of the hidden tests, and keeps the data that a shown test uses', async () => {
  const { problem, suite } = await problemIn('all');
  const { tree, baseline } = shownSuite(suite, problem);
  expect(tree.files()).toEqual(['README.md', 'tests/data/shared.txt', 'tests/test_till.py', 'till.py']);
  expect(tree.text('tests/test_till.py').match(/def \w+|secret/gi)).toEqual(['def test_data']);
  expect(baseline.tests.flatMap(({ id }) => id || [])).toEqual(['tests/test_till.py::test_data']);
});

test('other wording and other private names solve it, and a near miss gets most of the score', async () => {
  await solve('rewritten', REWRITTEN);
  await solve('near', REWRITTEN.replace('coin < 1', 'coin < 0'));
  for (const agent of ['oracle', 'noop']) await evaluate({ workspace, set: 'all', agent, run: agent });
  expect(await rows('SELECT run, solved, passed_shown, held_out_score FROM results ORDER BY 1')).toEqual([
    ['near', false, true, 0.8],
    ['noop', false, true, 0],
    ['oracle', true, true, 1],
    ['rewritten', true, true, 1],
  ]);
  expect(
    await rows(`SELECT ${NAME}, is_held_out, passed FROM test_results WHERE run = 'near' ORDER BY 1`),
  ).toEqual([
    ['data', false, true],
    ['docstring', true, true],
    ['label', true, true],
    ['readme', true, true],
    ['refuses[-1]', true, true],
    ['refuses[0]', true, false],
    ['secret', true, true],
  ]);
});

test('stats and a figure use the score', async () => {
  const options = { workspace, set: 'all', outcome: 'held_out_score', where: "run = 'near'" };
  const result = await stats(options);
  expect(result).toMatchObject({ score: 'Mean held_out_score', rows: [{ solved: 0, rate: 0.8 }] });
  expect(result.notices[0].message).toBe('Each rate is the mean of this score: held_out_score.');
  const { path } = await plot({ ...options, figure: 'agents', format: 'json' });
  expect(JSON.parse(readFileSync(path, 'utf8')).data.values).toMatchObject([{ value: 0.8 }]);
});

test('a test needs review only if every strong attempt fails it', async () => {
  const flagged = () =>
    rows(`SELECT ${NAME}, strong_attempts, strong_failures, needs_review FROM held_out_tests
      WHERE strong_failures > 0 ORDER BY 1`);
  expect(await flagged()).toEqual([['refuses[0]', 2, 1, false]]);
  await remove({ workspace, what: 'run', name: 'rewritten', yes: true });
  expect(await flagged()).toEqual([['refuses[0]', 1, 1, false]]);
  await solve('near-again', REWRITTEN.replace('coin < 1', 'coin < 0'));
  expect(await flagged()).toEqual([['refuses[0]', 2, 2, true]]);
});

test('below a share of 1, an unfair test is shown and graded, and others take its place', async () => {
  await choose('most');
  const result = await corrupt({ workspace, set: 'most', scope: 'module', holdOut: 0.9 });
  expect(await verdictsIn('most', "status <> 'held_out'")).toEqual([
    ['private', 'shown_instead', PRIVATE],
    ['wording', 'shown_instead', WORDING],
  ]);
  expect(result.held_out).toEqual({ tests: 6, shown_instead: 2, left_out: 0 });
  const { problem, suite } = await problemIn('most');
  expect(problem.failing).toHaveLength(8);
  expect(shownSuite(suite, problem).tree.text('tests/test_till.py')).toMatch(/test_wording.*test_private/s);
});

test('a test that the user hid by name stays hidden and graded, even if it is unfair', async () => {
  const { problem, suite } = await problemIn('all');
  const base = readRecord(store, 'candidate', problem.base_id);
  const evidence = await evidenceOf(store, listRecords(store, 'trace')[0].id);
  const declared = ['tests/test_till.py::test_wording'];
  for (const [share, unfair] of [
    [null, []],
    [1, [{ position: 1, is_graded: false, reason: PRIVATE }]],
  ] as const) {
    const split = await splitTests(suite, base, { declared, share, seed: 0 }, evidence);
    expect(split).toMatchObject({ held_out: expect.arrayContaining([0]) });
    expect((split as Problem).unfair).toEqual(unfair);
  }
});

test('tests that are left out do not count towards --min-failing', SLOW, async () => {
  await choose('few');
  const result = await corrupt({ workspace, set: 'few', scope: 'module', holdOut: 1, minFailing: 7 });
  expect(result).toMatchObject({ problems: 0, rejected: { too_few_failing: 1 } });
});

test('a mutant keeps its names in sight, so a test that wants one is fair', SLOW, async () => {
  await choose('mutant');
  await corrupt({ workspace, set: 'mutant', method: 'mutate', holdOut: 1 });
  expect(await verdictsIn('mutant', `status <> 'held_out' OR ${NAME} = 'private'`)).toEqual([
    ['private', 'held_out', null],
  ]);
});

test('a bug that deletes a message makes the test of its wording unfair', async () => {
  const { suite } = await problemIn('all');
  const mutant = SOURCE.replace(/ +if coin < 1:\n.*\n/, '');
  const base = await problemOf(suite, suite.tree.with('till.py', Buffer.from(mutant)), 'till.py', 'Till.add');
  expect(await splitTests(suite, base, { declared: [], share: 1, seed: 0 }, untraced(base))).toMatchObject({
    held_out: [4, 5],
    unfair: [{ position: 0, is_graded: false, reason: WORDING }],
  });
});

test('a test of behaviour is not excused when the disguise ends the test run', SLOW, async () => {
  const body = `try:
        raise ValueError("stop here")
    except ValueError as error:
        if ord(str(error)[0]) != 115:
            os._exit(1)
    return 1`;
  const source = (code: string) => `import os\n\ndef one():\n    ${code}\n`;
  const suite = await suiteOf({
    'lib.py': source(body),
    'test_lib.py': 'import lib\n\ndef test_one():\n    assert lib.one() == 1\n',
  });
  const base = await problemOf(
    suite,
    suite.tree.with('lib.py', Buffer.from(source('pass'))),
    'lib.py',
    'one',
  );
  expect(await splitTests(suite, base, { declared: [], share: 1, seed: 0 }, untraced(base))).toMatchObject({
    held_out: [0],
    unfair: [],
  });
});
