// Regions and reverts in each export, with real pytest and real git.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { type ExportOptions, evaluate, exportSet } from '../../src/index.js';
import { sharedEnvironment } from '../support/fixtures.js';
import { contentsOf, type Files, newFolder, newPath, writeFiles } from '../support/folders.js';
import { SANDBOX } from '../support/sandbox.js';
import { REPAIR, secretsIn, slugSets, TEXT_FILE } from '../support/slugs.js';

const { workspace, make } = slugSets();
beforeAll(make);

async function exported(set: string, format: ExportOptions['format'], more: Partial<ExportOptions> = {}) {
  const out = newPath('out');
  return { out, ...(await exportSet({ workspace, set, format, out, ...more })) };
}

async function harborTask(set: string) {
  const { out } = await exported(set, 'harbor');
  const task = join(out, readdirSync(out).find((name) => name.startsWith('slugs')) as string);
  const PATH = `${join((await sharedEnvironment()).environment.venv, 'bin')}:${process.env.PATH}`;
  return {
    instruction: readFileSync(join(task, 'instruction.md'), 'utf8'),
    files: contentsOf(join(task, 'environment', 'repo')),
    rewardFor(work: Files | 'solution'): number {
      const app = newPath('app');
      cpSync(join(task, 'environment', 'repo'), app, { recursive: true });
      const env = { PATH, PYTHONPATH: app, APP_DIR: app, LOGS_DIR: newPath('logs') };
      if (work === 'solution') execFileSync(join(task, 'solution', 'solve.sh'), { env });
      else writeFiles(app, work);
      execFileSync(join(task, 'tests', 'test.sh'), { env });
      return Number(readFileSync(join(env.LOGS_DIR, 'reward.txt'), 'utf8'));
    },
  };
}

/** The instance, and the agent's copy made in the way that the dataset card says. */
async function sweSmithInstance(set: string) {
  const { out } = await exported(set, 'swe-smith');
  const instance = JSON.parse(readFileSync(join(out, 'instances.jsonl'), 'utf8'));
  const cwd = join(out, 'repos', 'slugs');
  for (const input of [instance.patch, instance.hide_patch])
    if (input) execFileSync('git', ['apply'], { cwd, input });
  for (const path of instance.hidden_files) rmSync(join(cwd, path));
  return { instance, files: contentsOf(cwd) };
}

test('with every test held out, a Harbor task shows no secret, and rewards any fair design', async () => {
  const { instruction, files, rewardFor } = await harborTask('blind');
  expect(instruction).toMatch(/3 functions in 1 file[\s\S]*unseen tests count/);
  // The changelog is hidden only for a revert.
  expect(secretsIn(instruction + JSON.stringify(files))).toEqual(['secret_note']);
  const wrong = { ...REPAIR, [TEXT_FILE]: REPAIR[TEXT_FILE].replace('.upper()', '') };
  expect([{}, 'solution' as const, REPAIR, wrong].map(rewardFor)).toEqual([0, 1, 1, 0]);
});

test.for(['shown', 'half', 'raising', 'revert'])(
  'the Harbor task of the set %s gives 1 for its solution and 0 for no change',
  { tags: ['slow'] },
  async (set) => {
    const { rewardFor } = await harborTask(set);
    expect([rewardFor('solution'), rewardFor({})]).toEqual([1, 0]);
  },
);

test.each(['blind', 'half', 'revert'])('SWE-smith and Harbor give the same copy of %s', async (set) => {
  expect((await sweSmithInstance(set)).files).toEqual((await harborTask(set)).files);
});

test('an unfair test is in no list of a SWE-smith instance', async () => {
  const { instance } = await sweSmithInstance('blind');
  const fair = ['slug', 'symbol', 'initials'].map((name) => `tests/test_text.py::test_secret_${name}`);
  expect(instance).toMatchObject({
    FAIL_TO_PASS: fair,
    HELD_OUT: fair,
    PASS_TO_PASS: ['tests/test_stream.py::test_read'],
  });
  expect(secretsIn(instance.problem_statement)).toEqual([]);
});

test('the release notes of a revert are hidden, or the export says that they are not', async () => {
  expect((await harborTask('revert')).files['CHANGES.md']).not.toContain('secret_note');
  expect((await exported('revert', 'breakpoint')).notes).toContainEqual(
    expect.stringMatching(/cannot hide release notes.* 1 problem/),
  );
});

test('a statement names the placeholder', async () => {
  expect((await harborTask('raising')).instruction).toContain('replaced by `raise NotImplementedError`');
});

test.each(['shown', 'blind', 'raising'])("Breakpoint's format refuses the set %s", (set) =>
  expect(exported(set, 'breakpoint')).rejects.toThrow(/can hold no problem.*--format bundle/),
);

test('exported results say that the budgets grew', { tags: ['slow'] }, async () => {
  const idle = join(newFolder({ 'idle.mjs': 'export default () => {};' }), 'idle.mjs');
  await evaluate({ workspace, set: 'shown', agent: `module:${idle}`, gradeRuns: 1, sandbox: SANDBOX });
  for (const format of ['breakpoint', 'samples'] as const)
    expect((await exported('shown', format, { results: true })).notes).toEqual([
      expect.stringMatching(/^The budgets of 1 attempt grew/),
    ]);
  const { out } = await exported('shown', 'breakpoint', { results: true });
  expect(JSON.parse(readFileSync(out, 'utf8').split('\n')[0]).config.tools_allowed).toContain('write_file');
  expect(await exported('shown', 'py-irt')).toMatchObject({ attempts: 1, notes: [] });
});
