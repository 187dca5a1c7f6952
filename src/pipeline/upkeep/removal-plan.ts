// What goes when a repository, set or run is removed: all that rests on it.
import { sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import type { Member, RecordKind, Stored } from '../../core/records.js';
import { readRows } from '../../db/read.js';
import { attemptId } from '../../jobs/keys.js';
import { readBlob } from '../../store/blobs.js';
import { eachRecord, listRecords } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { someNames } from '../study/solvers.js';

export type Removable = 'repo' | 'set' | 'run';

export interface RemovalPlan {
  /** The sets and runs that go, the one that was named included. */
  sets: string[];
  runs: string[];
  /** Attempts that no other run shares, imported ones too, and their known cost in US dollars. */
  attempts: number;
  cost: number | null;
  /** Whether the current calibration rests on them. */
  calibration: boolean;
}

export interface Doomed {
  plan: RemovalPlan;
  /** What rests on a record comes before it, so a removal that is cut short can be run again. */
  records: [RecordKind, string][];
  /** Whether an imported result goes. */
  isImported(row: { run: string; set_name: string }): boolean;
}

interface ImportedRun {
  run: string;
  set_name: string;
  attempts: number;
}

function checkKnown(what: Removable, name: string, known: string[]): void {
  if (known.includes(name)) return;
  const others = known.length
    ? `Use one of: ${someNames([...new Set(known)].sort())}.`
    : 'The workspace has none.';
  throw new InputError(`There is no ${what} "${name}". ${others}`);
}

function setsOn(workspace: Workspace, repos: Set<string>): string[] {
  const isOn = (members: Pick<Member, 'repo_id'>[]): boolean =>
    members.some(({ repo_id }) => repos.has(repo_id));
  const reserveOf = ({ refill }: Stored<'set'>): Member[] =>
    refill ? JSON.parse(readBlob(workspace, refill.reserve).toString()) : [];
  return [
    ...listRecords(workspace, 'set')
      .filter((set) => isOn(set.members) || isOn(reserveOf(set)))
      .map(({ name }) => name),
    ...listRecords(workspace, 'dataset')
      .filter(({ entries }) => isOn(entries))
      .map(({ set_name }) => set_name),
  ];
}

export async function planRemoval(workspace: Workspace, what: Removable, name: string): Promise<Doomed> {
  const imported = await readRows<ImportedRun>(
    workspace,
    'SELECT run, set_name, count(*) AS attempts FROM stored.current_results GROUP BY ALL',
  );
  const [allRepos, allSets, allRuns] = [
    listRecords(workspace, 'repo'),
    listRecords(workspace, 'set'),
    listRecords(workspace, 'run'),
  ];
  const names = {
    repo: allRepos.map((repo) => repo.name),
    set: [...allSets.map((set) => set.name), ...imported.map(({ set_name }) => set_name)],
    run: [...allRuns.map((run) => run.name), ...imported.map(({ run }) => run)],
  };
  checkKnown(what, name, names[what]);
  const repos = allRepos.filter((repo) => what === 'repo' && repo.name === name);
  const sets = new Set(
    what === 'set' ? [name] : repos.length ? setsOn(workspace, new Set(repos.map(({ id }) => id))) : [],
  );
  const goes = ({ run, set_name }: { run: string; set_name: string }): boolean =>
    sets.has(set_name) || (what === 'run' && run === name);
  const runs = allRuns.filter((run) => goes({ run: run.name, set_name: run.set_name }));
  const plannedBy = (some: typeof runs): string[] =>
    some.flatMap(({ plan }) => plan.map(({ attempt_id }) => attempt_id));
  const shared = new Set(plannedBy(allRuns.filter((run) => !runs.includes(run))));
  const attempts = new Set(plannedBy(runs).filter((id) => !shared.has(id)));
  const runNames = new Set([...runs.map((run) => run.name), ...imported.filter(goes).map(({ run }) => run)]);

  const records: Doomed['records'] = [];
  const take = <K extends RecordKind>(kind: K, isDoomed: (record: Stored<K>) => boolean): string[] => {
    const ids: string[] = [];
    for (const record of eachRecord(workspace, kind)) if (isDoomed(record)) ids.push(record.id);
    for (const id of ids) records.push([kind, id]);
    return ids;
  };
  // With the latest gone, an older calibration would pass for current.
  const rests = ({ solvers }: Stored<'calibration'>): boolean =>
    solvers.some((solver) => solver.runs.some((run) => runNames.has(run)));
  const latest = listRecords(workspace, 'calibration')
    .sort((a, b) => a.revision - b.revision)
    .at(-1);
  const calibration = latest !== undefined && rests(latest);
  take('calibration', (record) => calibration || rests(record));

  const environments = new Set(repos.map(({ environment_id }) => environment_id));
  const problems = new Set<string>();
  if (repos.length)
    for (const { id, environment_id } of eachRecord(workspace, 'candidate'))
      if (environments.has(environment_id)) problems.add(id);
  let cost: number | null = null;
  const made = take('attempt', ({ id, problem_id, usage }) => {
    const isDoomed = attempts.has(id) || problems.has(problem_id);
    if (isDoomed && usage.cost !== null) cost = (cost ?? 0) + usage.cost;
    return isDoomed;
  });
  take('attempt_error', ({ attempt_id }) => attempts.has(attempt_id));
  take('human_step', (step) => attempts.has(attemptId(step)));
  take('run', (run) => runs.some(({ id }) => id === run.id));
  for (const kind of ['dataset', 'task_import', 'breakpoint_import'] as const)
    take(kind, ({ set_name }) => sets.has(set_name));
  take('set', (set) => sets.has(set.name));
  if (repos.length) {
    for (const kind of ['grade', 'test_run'] as const)
      take(kind, ({ problem_id }) => problems.has(problem_id));
    take('bug_attempt', ({ repo_id }) => repos.some(({ id }) => id === repo_id));
    for (const kind of [
      'candidate',
      'mutant_screening',
      'screening',
      'trace',
      'setup_failure',
      'repo_check',
    ] as const)
      take(kind, ({ environment_id }) => environments.has(environment_id));
    for (const kind of ['baseline', 'environment'] as const) take(kind, ({ id }) => environments.has(id));
    take('analysis', ({ source_id }) => repos.some((repo) => repo.source_id === source_id));
    take('repo', (repo) => repo.name === name);
  }
  const plan = {
    sets: [...sets].sort(),
    runs: [...runNames].sort(),
    attempts: made.length + sum(imported.filter(goes).map((row) => row.attempts)),
    cost,
    calibration,
  };
  return { plan, records, isImported: goes };
}
