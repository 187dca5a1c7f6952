// `import features`. Every table is read and checked before any is stored.
import { basename } from 'node:path';
import { checkChoice } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { putTables, readTable } from '../../db/parquet.js';
import { withIndex } from '../../db/read.js';
import { type Params, runUserQuery } from '../../db/user-query.js';
import { analyzeMissing } from '../../pipeline/analyze/analyze.js';
import { queryText } from '../../pipeline/sql/query-text.js';
import { notify, runStage, type Stage, type StageOptions } from '../../pipeline/stage.js';
import { currentRepos } from '../../repos/catalog.js';
import { commonType, FEATURE_VALUES, type OwnColumn, type OwnSubject } from '../../schema/own-column.js';
import { withLock } from '../../store/lock.js';
import { publishRevision, revisionsOf } from '../../store/revisions.js';
import type { Workspace } from '../../store/workspace.js';
import type { Notice } from '../../study/notices.js';
import { faultIn } from '../files/fault.js';
import { type EncodingOptions, withInput } from '../files/input-file.js';
import type { DecimalMark } from '../tables/numbers.js';
import { type FeatureTable, type FeatureValue, featureTable, type SkippedRow } from './feature-table.js';
import { gridOfFile, gridOfRows } from './sources.js';

export interface ImportFeaturesOptions extends StageOptions, EncodingOptions {
  /** CSV, JSON Lines or Parquet files. Give these or `sql`. */
  files?: string[] | undefined;
  /** SQL, a file or a name from queries/. */
  sql?: string | undefined;
  params?: Params | undefined;
  /** The decimal mark of the files. Default: detected from their numbers. */
  decimal?: DecimalMark | undefined;
}

export interface ImportedColumn extends OwnColumn {
  /** How many subjects the table gave a value or NULL. */
  stored: number;
  /** How many of those had another value from an earlier import. */
  changed: number;
  /** How many subjects are not in the table, and keep their value from an earlier import. */
  kept: number;
}

export interface ImportedFeatures {
  /** The file as it was given, or "the query". */
  source: string;
  subject: OwnSubject;
  rows: number;
  columns: ImportedColumn[];
  unmatched: SkippedRow[];
  ambiguous: SkippedRow[];
}

export interface ImportFeaturesResult {
  tables: ImportedFeatures[];
  notices: Notice[];
}

/** `origin` is what the workspace stores about the source. It never holds a folder of this machine. */
type ReadTable = FeatureTable & { source: string; origin: string };
type MergedColumn = OwnColumn & { subject: OwnSubject; source: string; values: FeatureValue[] };

const QUERY = 'the query';

async function readTables(stage: Stage, options: ImportFeaturesOptions): Promise<ReadTable[]> {
  const { files = [], sql, params = {}, decimal } = options;
  if (files.length > 0 === (sql !== undefined))
    throw new InputError(
      'Give a file or --sql, and not both. For example: breakpoint import features mine.csv',
    );
  if (sql === undefined && options.params)
    throw new InputError('--param applies only with --sql. Leave it out.');
  if (decimal !== undefined) checkChoice(decimal, '--decimal', ['.', ',']);
  for (const { repo, message } of await analyzeMissing(stage, currentRepos(stage.workspace)))
    notify(stage, `${repo} could not be analysed, so no row can match its functions. ${message}`);
  return withIndex(stage.workspace, async (index) => {
    if (sql !== undefined) {
      const text = queryText(sql);
      const table = await featureTable(index, gridOfRows(QUERY, await runUserQuery(index, text, params)));
      return [{ ...table, source: QUERY, origin: text.trim() }];
    }
    const tables: ReadTable[] = [];
    for (const path of files) {
      const table = await withInput(path, options, (file) => featureTable(index, gridOfFile(file), decimal));
      tables.push({ ...table, source: path, origin: basename(path) });
    }
    return tables;
  });
}

/** Adds a table's values to those that the column already has. */
function merged(
  table: ReadTable,
  column: FeatureTable['columns'][number],
  before: MergedColumn | undefined,
): [MergedColumn, ImportedColumn] {
  const { name, values } = column;
  const again = `Give your column another name, or first run: breakpoint remove column ${name} --yes`;
  if (before && before.subject !== table.subject)
    throw faultIn(
      table.source,
      `"${name}" is already a column of ${before.subject}, and these rows describe ${table.subject}. ${again}\n`,
    );
  const earlier = new Map(before?.values.map((one) => [one.subject_id, one]));
  const changed = values.filter(
    ({ subject_id, value }) => (earlier.get(subject_id)?.value ?? value) !== value,
  );
  for (const { subject_id } of values) earlier.delete(subject_id);
  const kept = [...earlier.values()].filter(({ value }) => value !== null);
  const hasValues = values.some(({ value }) => value !== null);
  const type =
    before && kept.length ? (hasValues ? commonType(before.type, column.type) : before.type) : column.type;
  if (!type)
    throw faultIn(
      table.source,
      `"${name}" has the type ${column.type} here, but the values that it keeps from an earlier import have the type ${before?.type}. ${again}\n`,
    );
  const all = [...kept, ...values].sort((a, b) => (a.subject_id < b.subject_id ? -1 : 1));
  return [
    { name, type, subject: table.subject, source: table.origin, values: all },
    { name, type, stored: values.length, changed: changed.length, kept: kept.length },
  ];
}

/** The caller must hold the lock `import`. */
export async function storeColumns(workspace: Workspace, tables: ReadTable[]): Promise<ImportedFeatures[]> {
  const stored = revisionsOf(workspace, 'feature_import');
  const current = (name: string): (typeof stored)[number] | undefined =>
    stored.find((one) => one.name === name);
  const columns = new Map<string, MergedColumn>();
  const summaries: ImportedFeatures[] = [];
  for (const table of tables) {
    const { source, subject, rows, unmatched, ambiguous } = table;
    const summary: ImportedFeatures = { source, subject, rows, columns: [], unmatched, ambiguous };
    for (const column of table.columns) {
      const record = current(column.name);
      const before =
        columns.get(column.name) ??
        (record && {
          ...record,
          values: await readTable<FeatureValue>(workspace, record.tables, 'feature_values'),
        });
      const [whole, counts] = merged(table, column, before);
      columns.set(column.name, whole);
      summary.columns.push(counts);
    }
    summaries.push(summary);
  }
  const all = [...columns.values()];
  const byPosition = <T>(part: (column: MergedColumn) => T): Record<string, T> =>
    Object.fromEntries(all.map((column, at) => [`c${at}`, part(column)]));
  const hashes = await putTables(
    workspace,
    byPosition(() => FEATURE_VALUES),
    byPosition(({ values }) => values),
  );
  for (const [at, { values: _, ...column }] of all.entries()) {
    const body = { ...column, tables: { feature_values: hashes[`c${at}`] as string } };
    publishRevision(workspace, 'feature_import', current(column.name), body);
  }
  return summaries;
}

export function importFeatures(options: ImportFeaturesOptions): Promise<ImportFeaturesResult> {
  return runStage(options, async (stage) => {
    const read = await readTables(stage, options);
    const tables = await withLock(
      stage.workspace,
      'import',
      () => storeColumns(stage.workspace, read),
      stage.signal,
    );
    return { tables, notices: read.flatMap(({ notices }) => notices) };
  });
}
