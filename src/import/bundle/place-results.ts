// Matches a bundle's runs and attempts with those of the workspace, so that none is replaced or counted twice.
import { groupBy } from '../../core/collections.js';
import { canonicalJson } from '../../core/hash.js';
import { sqlString } from '../../db/connection.js';
import { readRows } from '../../db/read.js';
import { readUserParquet } from '../../db/user-parquet.js';
import { graderOf } from '../../pipeline/eval/earlier-runs.js';
import { answerIdOf } from '../../schema/attempt.js';
import type { RecordBody, Run } from '../../schema/subjects.js';
import type { BundleRecords } from '../../store/bundle.js';
import { listRecords } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { faultIn } from '../files/fault.js';
import { disagreeing, ELSEWHERE } from './place-repos.js';
import type { Bundle } from './read-bundle.js';

type Row = Record<string, unknown>;

export interface ImportedRows {
  record: RecordBody<'result_import'>;
  rows: Row[];
}

const keyOf = ({ run, problem_id, mode, sample }: Row): string =>
  canonicalJson([run, problem_id, mode ?? null, sample]);
const attemptsIn = (parts: Run[]): string[] =>
  parts.flatMap(({ plan }) => plan.map(({ attempt_id }) => attempt_id));

/** Returns the new name of each run that is to be stored. */
function placeRuns(
  ours: Map<string, Run[]>,
  imported: Set<string>,
  authored: Set<string>,
  records: BundleRecords,
  notes: string[],
): Map<string, string> {
  const settingsOf = (parts: Run[]): string =>
    canonicalJson({
      ...parts[0],
      id: 0,
      name: 0,
      plan: 0,
      grader_version: graderOf(parts, parts[0]?.name ?? ''),
    });
  const names = new Map<string, string>();
  for (const [given, parts] of groupBy(records.run.values(), ({ name }) => name)) {
    const { set_name } = parts[0] as Run;
    const holdsAll = (other: Run[]): boolean => {
      const known = new Set(attemptsIn(other));
      return (
        (other[0]?.set_name === set_name || authored.has(set_name)) &&
        attemptsIn(parts).every((id) => known.has(id))
      );
    };
    let name = given;
    const isOther = (other = ours.get(name)): boolean =>
      other ? !holdsAll(other) && settingsOf(other) !== settingsOf(parts) : imported.has(name);
    while (isOther()) name = `${name}@${set_name}`;
    if (holdsAll(ours.get(name) ?? [])) continue;
    names.set(given, name);
    if (name !== given)
      notes.push(`The workspace has another run "${given}", so the bundle's run is named "${name}".`);
  }
  for (const [id, run] of records.run) {
    if (names.has(run.name)) run.name = names.get(run.name) as string;
    else records.run.delete(id);
  }
  return names;
}

/** Leaves in `records` the results to store, and returns the rows of imported results that are new. */
export async function placeResults(
  workspace: Workspace,
  bundle: Bundle,
  records: BundleRecords,
  sets: Map<string, string>,
  notes: string[],
): Promise<ImportedRows[]> {
  const attempt = disagreeing(workspace, records, 'attempt', answerIdOf);
  const grade = disagreeing(workspace, records, 'grade', ({ solved }) => solved);
  const clash = records.attempt.get(attempt ?? '') ?? records.grade.get(grade ?? '');
  if (clash)
    throw faultIn(
      bundle.folder,
      `the workspace has its own attempt at the problem ${clash.problem_id} with the same settings as one of the bundle's, but with another ${attempt ? 'answer' : 'verdict'}. One would replace the other. ${ELSEWHERE}`,
    );

  const parts: ImportedRows[] = [];
  for (const record of records.result_import.values()) {
    const set_name = sets.get(record.set_name) as string;
    const rows = await readUserParquet(bundle.blob(record.tables.imported_results ?? ''));
    parts.push({
      record: { ...record, set_name },
      rows: rows.map((row) => ({ ...row, set_name, revision: null })),
    });
  }
  records.result_import.clear();
  const wanted = new Set([
    ...parts.flatMap(({ rows }) => rows.map(({ run }) => String(run))),
    ...[...records.run.values()].map(({ name }) => name),
  ]);
  const stored = await readRows<Row>(
    workspace,
    `SELECT set_name, run, agent, problem_id, mode, sample, solved FROM stored.current_results WHERE split_part(run, '@', 1) IN (${['NULL', ...[...wanted].map((run) => sqlString(run.split('@')[0] as string))]})`,
  );
  const ours = groupBy(listRecords(workspace, 'run'), ({ name }) => name);
  const agents = new Map(stored.map(({ run, agent }) => [String(run), agent]));
  const outcomes = new Map(stored.map((row) => [keyOf(row), row]));
  // In the workspace that made a set, the set already shows the runs that the bundle took from other sets.
  const authored = new Set(listRecords(workspace, 'set').flatMap(({ name, bundle }) => (bundle ? [] : name)));
  const isNew = (row: Row): boolean => {
    const [run, known] = [String(row.run), outcomes.get(keyOf(row))];
    if (
      ours.has(run) ||
      (agents.get(run) ?? row.agent) !== row.agent ||
      (known && known.solved !== (row.solved ?? null))
    )
      throw faultIn(
        bundle.folder,
        `the workspace already has a run "${run}" with other results. ${ELSEWHERE}`,
      );
    // An imported attempt belongs to one set. A second copy would be counted twice, and without it the set would lack it.
    if (known && known.set_name !== row.set_name && !authored.has(String(row.set_name)))
      throw faultIn(
        bundle.folder,
        `the workspace already has results of the run "${run}" in the set "${known.set_name}". ${ELSEWHERE}`,
      );
    return !known;
  };
  const fresh = parts
    .map((part) => ({ ...part, rows: part.rows.filter(isNew) }))
    .filter(({ rows }) => rows.length > 0);

  for (const run of records.run.values()) run.set_name = sets.get(run.set_name) as string;
  const names = placeRuns(ours, new Set(agents.keys()), authored, records, notes);
  for (const { rows } of fresh) for (const { run } of rows) names.set(String(run), String(run));
  for (const [id, estimate] of records.estimate) {
    if (names.has(estimate.run)) estimate.run = names.get(estimate.run) as string;
    else records.estimate.delete(id);
  }
  return fresh;
}
