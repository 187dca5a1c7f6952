// `import results`. Every file is read and checked before any is stored.
import { basename } from 'node:path';
import { checkChoice, checkName } from '../../core/checks.js';
import { pick } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { hashBytes } from '../../core/hash.js';
import { putTables } from '../../db/parquet.js';
import { runStage, type StageOptions } from '../../pipeline/stage.js';
import { listedRecordId } from '../../schema/ids.js';
import { IMPORTED_COLUMNS } from '../../schema/result-import.js';
import { restoreBlobsOf } from '../../store/health.js';
import { withLock } from '../../store/lock.js';
import { publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { faultIn } from '../files/fault.js';
import { type EncodingOptions, type InputFile, withInput } from '../files/input-file.js';
import { holdsProblems } from '../problems/detect.js';
import { completed, type LoadedResults, type NamingOptions } from './attempts.js';
import { checkAttemptCount } from './counts.js';
import { resultFilesIn } from './folders.js';
import type { ReadOptions, ResultFormat } from './format.js';
import { RESULT_FORMATS } from './formats.js';
import { type KnownProblems, knownProblems } from './known-problems.js';
import { type Addition, StoredResults } from './stored-results.js';
import { storeTranscripts } from './transcripts.js';
import { withTrajectoriesJoined } from './ungraded.js';

export interface ImportResultsOptions extends StageOptions, ReadOptions, NamingOptions, EncodingOptions {
  /** Files, or the folders that Harbor, mini-swe-agent, SWE-smith and Inspect write. */
  files: string[];
  /** The set's name. Default: the set of earlier results on the same problems, or else the file's name. */
  set?: string | undefined;
}

export interface ImportedFile {
  file: string;
  format: string;
  set_name: string;
  agents: number;
  problems: number;
  /** Attempts in the file, errors included. */
  attempts: number;
  solved: number;
  errors: number;
  not_attempted: number;
  /** The number of attempts that were not already stored. */
  added: number;
  notes: string[];
}

export async function loadResults(
  file: InputFile,
  options: ReadOptions & NamingOptions,
  known: KnownProblems,
): Promise<LoadedResults> {
  const { path, stem, bytes } = file;
  if (holdsProblems(file))
    throw faultIn(path, 'it holds problems, not results. Use "breakpoint import problems".');
  const format = RESULT_FORMATS.find(({ detect }) => detect(file)) as ResultFormat;
  const read = await format.read(file, options, known);
  if (read.attempts.length === 0) throw faultIn(path, 'no task in it was attempted.');
  checkAttemptCount(path, read.attempts.length);
  return { ...read, path, stem, sha256: hashBytes(bytes), attempts: completed(path, read, options) };
}

export async function storeResults(
  workspace: Workspace,
  file: LoadedResults,
  added: Addition,
): Promise<void> {
  const rows = added.fresh.concat(added.revised);
  if (rows.length === 0) return;
  const filled = Object.keys(IMPORTED_COLUMNS).filter((name) =>
    rows.some((attempt) => (attempt[name] ?? null) !== null),
  );
  const columns = pick(IMPORTED_COLUMNS, ...filled);
  const tables = await putTables(workspace, { imported_results: columns }, { imported_results: rows });
  publish(workspace, 'result_import', listedRecordId('result_import', tables), {
    file: basename(file.path),
    sha256: file.sha256,
    format: file.format,
    set_name: added.set,
    attempts: added.fresh.length,
    imported_at: new Date().toISOString(),
    extra_columns: file.extraColumns ?? [],
    tables,
    ...storeTranscripts(workspace, rows, file.transcripts),
  });
}

function summaryOf(file: LoadedResults, { set, fresh }: Addition): ImportedFile {
  const { path, format, attempts, notAttempted, notes } = file;
  return {
    file: path,
    format,
    set_name: set,
    agents: new Set(attempts.map(({ agent }) => agent)).size,
    problems: new Set(attempts.map(({ problem_id }) => problem_id)).size,
    attempts: attempts.length,
    solved: attempts.filter(({ solved }) => solved).length,
    errors: attempts.filter(({ solved }) => solved === null).length,
    not_attempted: notAttempted,
    added: fresh.length,
    notes,
  };
}

export function importResults(options: ImportResultsOptions): Promise<{ files: ImportedFile[] }> {
  return runStage(options, async ({ workspace, signal }) => {
    for (const what of ['set', 'run', 'agent'] as const)
      if (options[what] !== undefined) checkName(options[what], what);
    if (options.rows !== undefined) checkChoice(options.rows, '--rows', ['problems', 'agents']);
    if (options.decimal !== undefined) checkChoice(options.decimal, '--decimal', ['.', ',']);
    if (options.files.length === 0) throw new InputError('Name a file of results to import.');
    const loaded: LoadedResults[] = [];
    const known = knownProblems(workspace, options.set);
    for (const path of options.files.flatMap(resultFilesIn)) {
      await new Promise(setImmediate);
      signal.throwIfAborted();
      loaded.push(await withInput(path, options, (file) => loadResults(file, options, known)));
    }
    const files = withTrajectoriesJoined(loaded);
    const attempts = files.flatMap((file) => file.attempts);
    const storeAll = async (): Promise<{ files: ImportedFile[] }> => {
      restoreBlobsOf(workspace, 'result_import');
      const stored = await StoredResults.near(workspace, attempts);
      const plans = files.map((file) => ({ file, added: stored.add(file, options) }));
      signal.throwIfAborted();
      for (const { file, added } of plans) await storeResults(workspace, file, added);
      return { files: plans.map(({ file, added }) => summaryOf(file, added)) };
    };
    return withLock(workspace, 'import', storeAll, signal);
  });
}
