// What the test engine's benchmarks share: five real packages with their baselines, and the built command.
import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus } from 'node:os';
import { packagePath } from '../../../src/core/package.js';
import { toTextTable } from '../../../src/figures/tables/text-table.js';
import { add, type RepoFailure, screen, type Table } from '../../../src/index.js';
import type { RecordKind } from '../../../src/schema/subjects.js';
import { deleteRecord, recordIds } from '../../../src/store/records.js';
import { Workspace } from '../../../src/store/workspace.js';

const VERSIONS: Record<string, string> = {
  toolz: '1.1.0',
  sqlparse: '0.5.3',
  marshmallow: '3.23.0',
  click: '8.1.8',
  jinja2: '3.1.6',
};

export function printTable(rows: object[]): void {
  console.log(toTextTable({ columns: Object.keys(rows[0] ?? {}), rows: rows as Table['rows'] }));
}

export function checkNone(failures: RepoFailure[]): void {
  if (failures.length) throw new Error(failures.map(({ repo, message }) => `${repo}: ${message}`).join('\n'));
}

export function describeMachine(): void {
  const python = execFileSync('python3', ['--version']).toString().trim();
  console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}, ${python}\n`);
}

/** Environments and baselines are kept between runs, and are timed on neither side. */
export async function preparePackages(
  name: string,
  args: string[],
): Promise<{ workspace: Workspace; repos: string[] }> {
  const repos = args.length ? args : Object.keys(VERSIONS);
  const unknown = repos.find((repo) => !VERSIONS[repo]);
  if (unknown)
    throw new Error(
      `There is no package "${unknown}" here. Use some of: ${Object.keys(VERSIONS).join(', ')}.`,
    );
  const workspace = packagePath('.cache', 'bench', name);
  checkNone(
    (await add({ workspace, sources: repos.map((repo) => `pypi:${repo}==${VERSIONS[repo]}`) })).failures,
  );
  checkNone((await screen({ workspace, repos, baselineOnly: true })).failures);
  return { workspace: new Workspace(workspace), repos };
}

export function forgetRecords(workspace: Workspace, kinds: RecordKind[]): void {
  for (const kind of kinds) for (const id of recordIds(workspace, kind)) deleteRecord(workspace, kind, id);
}

/** So that the next `screen` does all of its work again. */
export function forgetScreening(workspace: Workspace): void {
  forgetRecords(workspace, ['trace', 'screening', 'repo_check']);
}

export const geometricMean = (values: number[]): number =>
  Math.exp(values.reduce((total, value) => total + Math.log(value), 0) / values.length);
