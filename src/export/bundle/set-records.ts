// Collects the records that some sets need. What a set takes from the rest of the workspace is stored with the set.
import { groupBy, omit, pick } from '../../core/collections.js';
import { compareText, shortHash } from '../../core/hash.js';
import { type Connection, sqlName, sqlString } from '../../db/connection.js';
import { ownColumnsOf, rowsOf } from '../../db/read.js';
import { SCORE_NAMES } from '../../difficulty/prior.js';
import { recipeKey } from '../../schema/dataset.js';
import { repoCheckId, testStrengthId, traceId } from '../../schema/ids.js';
import type { OwnColumn } from '../../schema/own-column.js';
import { CHECK_NAMES } from '../../schema/repo-check.js';
import { type Member, reserveIn, type SetMember, splitOf } from '../../schema/set.js';
import type { Stored } from '../../schema/subjects.js';
import { readBlob } from '../../store/blobs.js';
import { type BundledKind, type BundleRecords, noRecords } from '../../store/bundle.js';
import { hasRecord, listRecords, readRecord } from '../../store/records.js';
import { followReferences, RECORDS_IN, type RecordRef } from '../../store/references.js';
import { revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';

export type FrozenValue = Record<'set_name' | 'subject_id' | 'name' | 'value', string>;

/** Adds these records, and all that they refer to. Records that the workspace lacks are skipped. */
export function addRecords(workspace: Workspace, records: BundleRecords, keys: RecordRef[]): void {
  const isNew = ([kind, id]: RecordRef): boolean =>
    !records[kind as BundledKind].has(id) && hasRecord(workspace, kind, id);
  followReferences(keys, isNew, ([kind, id]) => {
    const body = omit(readRecord(workspace, kind, id), 'id');
    (records[kind as BundledKind] as Map<string, object>).set(id, body);
    return RECORDS_IN[kind](body);
  });
}

const AS_SHOWN = `SELECT p.problem_id, p.region_lines, p.region_scope, r.made_with, ${SCORE_NAMES.map((name) => `p.${name}`)}
  FROM problems p JOIN stored.problem_recipes r USING (set_name, problem_id) WHERE set_name = $set`;

async function membersOf(index: Connection, set: Stored<'set'>): Promise<SetMember[]> {
  const rows = set.holds === 'problems' ? await rowsOf<SetMember>(index, AS_SHOWN, { set: set.name }) : [];
  const shown = new Map(rows.map((row) => [row.problem_id, { ...row, has_own_scores: true }]));
  return set.members.map((member) => ({
    ...member,
    ...shown.get(member.problem_id),
    split: member.split ?? splitOf(set),
  }));
}

/** The part of the reserve that is in the set's repositories. The other repositories stay out of the bundle. */
export function reserveOf(workspace: Workspace, set: Stored<'set'>, records: BundleRecords): Member[] {
  return reserveIn(set, (hash) => readBlob(workspace, hash))
    .filter(({ repo_id }) => records.repo.has(repo_id))
    .map((member) => ({ ...member, split: member.split ?? splitOf(set) }));
}

/** The user's own columns that have a value in the set, with the values that the views show. */
export async function ownValuesOf(
  index: Connection,
  set: string,
  reserve: Member[],
): Promise<{ columns: OwnColumn[]; values: FrozenValue[] }> {
  const own = (await ownColumnsOf(index, 'functions', 'problems')).sort((a, b) =>
    compareText(a.name, b.name),
  );
  if (own.length === 0) return { columns: [], values: [] };
  const texts = own.map(({ name }) => `v.${sqlName(name)}::VARCHAR AS ${sqlName(name)}`);
  const from = (view: string, id: string): string =>
    `SELECT ${id} AS "#id", ${texts} FROM ${view} v WHERE v.set_name = ${sqlString(set)}`;
  const shown = await rowsOf<Record<string, string>>(
    index,
    `${from('problems', 'v.problem_id')} UNION ALL ${from('set_members', 'v.function_id')} AND v.problem_id IS NULL`,
  );
  const spare = new Set(reserve.map(({ function_id }) => function_id));
  const frozen = await rowsOf<FrozenValue>(
    index,
    'SELECT * EXCLUDE (set_id) FROM stored.frozen_values WHERE set_name = $set',
    { set },
  );
  const values = [
    ...shown.flatMap((row) =>
      own.map(
        ({ name }) => ({ set_name: set, subject_id: row['#id'], name, value: row[name] }) as FrozenValue,
      ),
    ),
    ...frozen.filter(({ subject_id }) => spare.has(subject_id)),
  ]
    .filter(({ value }) => value !== null)
    .sort((a, b) => compareText(a.name + a.subject_id, b.name + b.subject_id));
  const filled = new Set(values.map(({ name }) => name));
  return { columns: own.filter(({ name }) => filled.has(name)), values };
}

/** These records belong to a repository or a problem, but nothing refers to them. */
function companionsOf({ repo, analysis, candidate }: BundleRecords): RecordRef[] {
  return [
    ...[...repo.values()].flatMap((one): RecordRef[] => [
      ['baseline', one.environment_id],
      ...CHECK_NAMES.map((name): RecordRef => ['repo_check', repoCheckId(one.environment_id, name)]),
      ...[...analysis.keys()].map((id): RecordRef => ['trace', traceId(one, id)]),
    ]),
    ...[...candidate.keys()].flatMap((problem_id) =>
      [true, false].map((is_fast): RecordRef => ['test_strength', testStrengthId({ problem_id, is_fast })]),
    ),
  ];
}

/**
 * The dates of the functions. The earlier versions of the code are replaced when the records are copied, so the record
 * gets version 0, which `analyze --history` never reuses.
 */
function addDates(workspace: Workspace, records: BundleRecords): void {
  const sources = new Set([...records.repo.values()].map(({ source_id }) => source_id));
  const histories = listRecords(workspace, 'history').sort(
    (a, b) => b.version - a.version || b.revision - a.revision,
  );
  for (const [source, [latest]] of groupBy(histories, ({ source_id }) => source_id)) {
    if (!latest || !sources.has(source)) continue;
    const body = {
      ...pick(latest, 'source_id', 'steps', 'dates', 'earlier'),
      version: 0,
      revision: 0,
      basis: '',
      notes: [],
    };
    records.history.set(shortHash('history', { source, version: 0 }), body);
  }
}

export async function recordsOfSets(
  workspace: Workspace,
  index: Connection,
  sets: Stored<'set'>[],
): Promise<BundleRecords> {
  const records = noRecords();
  const datasets = revisionsOf(workspace, 'dataset');
  for (const set of sets) {
    // `apart_from` names sets that the reader does not have.
    const body = { ...omit(set, 'id', 'apart_from', 'bundle'), members: await membersOf(index, set) };
    records.set.set(set.id, body);
    addRecords(workspace, records, RECORDS_IN.set(body));
    const own = datasets.filter(({ set_name }) => set_name === set.name);
    for (const revisions of groupBy(own, recipeKey).values()) {
      const { id, ...current } = revisions[0] as Stored<'dataset'>;
      const entries = current.entries.map((entry) => ({ ...entry, split: entry.split ?? splitOf(set) }));
      records.dataset.set(id, { ...current, revision: 1, entries });
      addRecords(workspace, records, RECORDS_IN.dataset(current));
    }
  }
  addRecords(workspace, records, companionsOf(records));
  addDates(workspace, records);
  return records;
}
