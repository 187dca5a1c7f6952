// The repeated-sampling layout of Large Language Monkeys, with SWE-bench's predictions for the solved instances.
import { join, resolve } from 'node:path';
import { groupBy, pick } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { withoutSecrets } from '../core/secrets.js';
import { counted } from '../core/wording.js';
import type { Connection } from '../db/connection.js';
import { readRows, rowsOf, withIndex } from '../db/read.js';
import type { TestRun } from '../grading/test-run.js';
import { secretsOf } from '../repos/variables.js';
import { testRunId } from '../schema/ids.js';
import { readBlob } from '../store/blobs.js';
import { folderName } from '../store/outputs.js';
import { listRecords, readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { describe } from '../study/expressions.js';
import { solverNames } from '../study/solvers.js';
import type { Exporter } from './format.js';
import { asJson, asJsonLines, writeFolder, writeInto } from './layout.js';
import { distinctSamples, notesOnBudgets, type ResultRow, resultsOfSet } from './set-results.js';

const GROUPS = ['instances_without_flaky_tests', 'instances_with_flaky_tests'] as const;
/** The settings for which a sample has a field. */
const SETTINGS = ['mode', 'max_iterations', 'test_budget', 'thinking_budget'] as const;

/** The test runs behind each attempt's grade. */
const VOTES = `SELECT DISTINCT x.run, patch_id, grader_version, round, t.vote
  FROM stored.run_attempts x JOIN stored.test_runs t USING (patch_id, grader_version, round)
  WHERE x.run IN (SELECT run FROM set_attempts WHERE set_name = $set) AND t.tests = 'all' AND t.vote < x.runs ORDER BY ALL`;

type Vote = Pick<TestRun, 'patch_id' | 'round' | 'vote'> & { run: string; grader_version: number };

const logOf = ({ outcome, failing, failures }: TestRun): string =>
  [
    `Outcome: ${outcome}. Failing tests: ${failing.length}.\n`,
    ...failures.map(({ test, message }) => `--- ${test}\n${message}\n`),
  ].join('\n');

/** This layout treats a missing sample as a crash, so every instance must have every sample. */
function checkComplete(run: string, rows: ResultRow[]): void {
  const cells = distinctSamples(rows);
  if (cells < rows.length)
    throw new InputError(
      `The run "${run}" has the same problem in two modes, which this format cannot represent. Choose other runs with --run.`,
    );
  const missing =
    new Set(rows.map(({ problem_id }) => problem_id)).size * new Set(rows.map(({ sample }) => sample)).size -
    cells;
  if (missing > 0)
    throw new InputError(
      `The run "${run}" lacks ${counted(missing, 'sample')}, which this format would count as unsolved. Finish the run, or choose other runs with --run.`,
    );
}

function writeRun(
  workspace: Workspace,
  folder: string,
  rows: ResultRow[],
  votes: Map<string, Vote[]>,
  agent: string,
): void {
  const summary = Object.fromEntries(GROUPS.map((group) => [group, {} as Record<string, object>]));
  const patches = new Map<string, string>();
  // A brief or a log stored by an earlier release may contain a secret from the test command.
  const secrets = listRecords(workspace, 'repo').flatMap(({ settings }) => secretsOf(settings));
  const shown = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? withoutSecrets(value, secrets) : value;
  const passing: object[] = [];
  for (const [instance_id, own] of groupBy(rows, ({ problem_id }) => problem_id)) {
    const isFlaky = own.some(({ is_flaky }) => is_flaky);
    const group = GROUPS[Number(isFlaky)] as string;
    const name = folderName(instance_id);
    const samples = own.map((row) => {
      const { sample, solved, error, patch_id, patch_blob: patch_hash, transcript_blob } = row;
      // The layout has no field for the agent, so we add one. A command can be a whole script, so it is shortened.
      const who = { agent: agent.replace(/\s+/g, ' ').slice(0, 300), ...pick(row, ...SETTINGS) };
      if (solved === null)
        return [sample, { resolved: false, patch_hash: null, error: error ?? 'It has no verdict', ...who }];
      if (patch_hash) patches.set(patch_hash, readBlob(workspace, patch_hash).toString());
      if (transcript_blob) {
        const transcript: unknown = JSON.parse(readBlob(workspace, transcript_blob).toString());
        writeInto(folder, join('trajectories', name, `${sample}.json`), JSON.stringify(transcript, shown));
      }
      const runs = (votes.get(patch_id ?? '') ?? []).map((vote) =>
        readRecord(workspace, 'test_run', testRunId({ ...vote, tests: 'all' })),
      );
      for (const run of isFlaky ? runs : runs.slice(0, 1)) {
        const log = `${patch_hash}${isFlaky ? `.run_${run.vote}` : ''}.eval.log`;
        writeInto(folder, join('logs', group, name, log), withoutSecrets(logOf(run), secrets));
      }
      const verdicts = isFlaky && runs.length > 0 && { test_runs: runs.map((run) => run.solved) };
      return [sample, { resolved: solved, patch_hash, ...verdicts, ...who }];
    });
    Object.defineProperty(summary[group], instance_id, {
      value: Object.fromEntries(samples),
      enumerable: true,
    });
    const first = own.find(({ solved, patch_blob }) => solved && patch_blob);
    if (first)
      passing.push({
        model_name_or_path: first.agent,
        model_patch: patches.get(first.patch_blob as string),
        instance_id,
      });
  }
  writeInto(folder, 'summary.json', asJson(summary));
  writeInto(folder, 'patch_hash_to_patch.json', asJson(Object.fromEntries(patches)));
  writeInto(folder, 'passing_instances.jsonl', asJsonLines(passing));
}

/**
 * The agent's name for each run. It includes the settings that differ between runs and that have no field in a sample.
 */
async function agentsOfRuns(index: Connection): Promise<Map<string, string>> {
  const { sql } = await solverNames(await describe(index, 'results'));
  const name = sql([...SETTINGS]);
  const rows = await rowsOf<{ run: string; name: string }>(
    index,
    `SELECT run, min(${name}) AS name FROM results GROUP BY run`,
  );
  return new Map(rows.map(({ run, name }) => [run, name]));
}

export const exportSamples: Exporter = async (request) => {
  const { workspace } = request.stage;
  const runs = await resultsOfSet(request);
  for (const [run, rows] of runs) checkComplete(run, rows);
  const votes = groupBy(await readRows<Vote>(workspace, VOTES, { set: request.set }), ({ run }) => run);
  const agents = await withIndex(workspace, agentsOfRuns);
  await writeFolder(request.out, (folder) => {
    for (const [run, rows] of runs)
      writeRun(
        workspace,
        runs.size > 1 ? join(folder, folderName(run)) : folder,
        rows,
        groupBy(votes.get(run) ?? [], ({ patch_id }) => patch_id),
        agents.get(run) as string,
      );
  });
  const all = [...runs.values()].flat();
  const errors = all.filter(({ solved }) => solved === null).length;
  return {
    paths: [resolve(request.out)],
    problems: new Set(all.map(({ problem_id }) => problem_id)).size,
    attempts: all.length,
    notes: [
      ...notesOnBudgets(all),
      runs.size > 1 &&
        `Each of the ${runs.size} runs has its own subfolder. If you choose one run with --run, its files go directly into the output folder.`,
      errors > 0 &&
        `The export has ${counted(errors, 'attempt')} that ended in an error. Each is marked as unresolved and has an "error" field.`,
    ].filter((note) => note !== false),
  };
};
