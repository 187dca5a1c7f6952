// Finds everything that depends on a repository, set or run, and so must be removed with it.

import { groupBy, sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { someNames } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import type { Referent } from '../../schema/references.js';
import { referenceFinder } from '../../schema/references.js';
import { RECORD_KINDS, RECORD_SCHEMAS, type RecordKind, type Stored } from '../../schema/subjects.js';
import { readBlob } from '../../store/blobs.js';
import { eachRecord, listRecords } from '../../store/records.js';
import { revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';

export type Removable = 'repo' | 'set' | 'run' | 'column';

export interface RemovalPlan {
  /** The sets and runs to remove, including the one that the user named. */
  sets: string[];
  runs: string[];
  /** Attempts that no other run shares, imported ones too, and their known cost in US dollars. */
  attempts: number;
  cost: number | null;
  /** Whether the current calibration depends on those attempts. */
  calibration: boolean;
}

export interface Removal {
  plan: RemovalPlan;
  /** Each record comes after the records that depend on it, so an interrupted removal can be run again. */
  records: [RecordKind, string][];
  /** Whether an imported result is to be removed. */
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

/** What is to be removed. A record is removed if it is named here, or if it refers to something that is. */
class Removed {
  private readonly ids = new Map<string, Set<string>>();

  constructor(private readonly workspace: Workspace) {}

  add(kind: RecordKind | Referent, id: string): void {
    this.ids.set(kind, (this.ids.get(kind) ?? new Set<string>()).add(id));
  }

  has = (kind: RecordKind | Referent, id: string): boolean => this.ids.get(kind)?.has(id) ?? false;

  list = (kind: RecordKind | Referent): string[] => [...(this.ids.get(kind) ?? [])].sort();

  /** Adds the records of one kind that depend on something removed, and everything that those records own. */
  extendTo<K extends RecordKind>(kind: K, onRemoved?: (record: Stored<K>) => void): void {
    const findRemoved = referenceFinder(RECORD_SCHEMAS[kind], (other) => this.ids.has(other));
    const findAll = referenceFinder(RECORD_SCHEMAS[kind], () => true);
    for (const record of findRemoved || this.ids.has(kind) ? eachRecord(this.workspace, kind) : []) {
      const references = findRemoved?.(record, (hash) => readBlob(this.workspace, hash)) ?? [];
      if (!this.has(kind, record.id) && !references.some((one) => this.has(one.kind, one.id))) continue;
      this.add(kind, record.id);
      for (const one of findAll?.(record) ?? []) if (one.isOwned) this.add(one.kind, one.id);
      onRemoved?.(record);
    }
  }
}

/** Nothing depends on an imported column, because a set stores its own copy of the values that it was drawn on. */
function planColumnRemoval(workspace: Workspace, name: string): Removal {
  const all = revisionsOf(workspace, 'feature_import');
  checkKnown(
    'column',
    name,
    all.map((column) => column.name),
  );
  return {
    plan: { sets: [], runs: [], attempts: 0, cost: null, calibration: false },
    // The current revision goes last, so that an interrupted removal does not bring back older values.
    records: all.reverse().flatMap((column) => (column.name === name ? [['feature_import', column.id]] : [])),
    isImported: () => false,
  };
}

export async function planRemoval(workspace: Workspace, what: Removable, name: string): Promise<Removal> {
  if (what === 'column') return planColumnRemoval(workspace, name);
  const imported = await readRows<ImportedRun>(
    workspace,
    'SELECT run, set_name, count(*) AS attempts FROM stored.current_results GROUP BY ALL',
  );
  const importedNames =
    what === 'repo' ? [] : imported.map((row) => (what === 'set' ? row.set_name : row.run));
  checkKnown(what, name, [...listRecords(workspace, what).map((record) => record.name), ...importedNames]);
  const removed = new Removed(workspace);
  removed.add(`${what} name`, name);
  // Other records refer to these by name, so these come first. A set is removed if any of its datasets is removed.
  for (const kind of ['repo', 'dataset', 'set', 'run'] as const) removed.extendTo(kind);
  const isImported: Removal['isImported'] = ({ run, set_name }) =>
    removed.has('set name', set_name) || (what === 'run' && run === name);
  for (const { run } of imported.filter(isImported)) removed.add('run name', run);

  // An attempt that another run shares stays.
  const plans = groupBy(listRecords(workspace, 'run'), ({ id }) => removed.has('run', id));
  const attemptsOf = (isRemoved: boolean): string[] =>
    (plans.get(isRemoved) ?? []).flatMap(({ plan }) => plan.map(({ attempt_id }) => attempt_id));
  const shared = new Set(attemptsOf(false));
  for (const id of attemptsOf(true)) if (!shared.has(id)) removed.add('attempt', id);

  const records: Removal['records'] = [];
  const costs: number[] = [];
  for (const kind of RECORD_KINDS) {
    removed.extendTo(kind, (record) => {
      records.push([kind, record.id]);
      const cost = kind === 'attempt' ? (record as Stored<'attempt'>).usage.cost : null;
      if (cost !== null) costs.push(cost);
    });
  }
  // Older calibrations are removed together with the latest. Otherwise an older one would become the current one.
  const [latest, ...older] = revisionsOf(workspace, 'calibration');
  const calibration = latest !== undefined && removed.has('calibration', latest.id);
  if (calibration) for (const { id } of older) records.push(['calibration', id]);
  const plan = {
    sets: removed.list('set name'),
    runs: removed.list('run name'),
    attempts:
      records.filter(([kind]) => kind === 'attempt').length +
      sum(imported.filter(isImported).map((row) => row.attempts)),
    cost: costs.length ? sum(costs) : null,
    calibration,
  };
  return { plan, records: records.reverse(), isImported };
}
