// Compares the runs and problems that are being imported with those that the workspace already holds.
import { counted } from '../../core/wording.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { FUNCTION_FEATURES } from '../../difficulty/features/families.js';
import { FROM_LOGS, IMPORTED_DETAILS } from '../../schema/result-import.js';
import type { Workspace } from '../../store/workspace.js';
import { faultIn } from '../files/fault.js';
import { type ImportedAttempt, keyOf, type LoadedResults, type NamingOptions, SETTINGS } from './attempts.js';
import { NUMBERED } from './names.js';
import { type StoredTry, Tries, tryIdsOf } from './tries.js';
import { isUngraded } from './ungraded.js';

type Row = Record<string, ImportedAttempt[string]>;

/** What a file adds to the workspace. */
export interface Addition {
  set: string;
  fresh: ImportedAttempt[];
  revised: ImportedAttempt[];
}

/** If two files differ in one of these columns for the same id, they describe two different problems. */
const OF_PROBLEM = ['repo', 'path', 'qualname', 'n_corruptions', ...Object.keys(FUNCTION_FEATURES)];
const OF_ATTEMPT = Object.keys({ ...IMPORTED_DETAILS, ...FROM_LOGS });
const OTHER_RUN = 'If this is another run, pass --run NAME.';
const OTHER_BENCHMARK = 'If it is another benchmark, pass --problem-prefix TEXT.';

const wordFor = (solved: boolean | null): string =>
  solved === null ? 'an error' : solved ? 'solved' : 'unsolved';
const extraOf = ({ extra }: Row): Row => (extra ? JSON.parse(extra as string) : {});
const isKnown = (value: Row[string]): boolean => (value ?? null) !== null;

/** A spreadsheet keeps fewer digits than a program wrote. */
const isAlike = (a: Row[string], b: Row[string]): boolean =>
  String(a) === String(b) ||
  (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= 1e-6 * Math.abs(a));

/** Describes the first of these columns in which the two rows have different, non-null values. */
function conflict(now: Row, earlier: Row, names: string[]): string | undefined {
  const name = names.find(
    (one) => isKnown(now[one]) && isKnown(earlier[one]) && !isAlike(now[one], earlier[one]),
  );
  return (
    name &&
    `has the ${name} ${JSON.stringify(now[name])} here, and had ${JSON.stringify(earlier[name])} in an earlier file.`
  );
}

const gained = (now: Row, earlier: Row, names: string[]): Row =>
  Object.fromEntries(
    names.filter((name) => isKnown(now[name]) && !isKnown(earlier[name])).map((name) => [name, now[name]]),
  );

const after = ({ set_name, revision }: Row): Row => ({ set_name, revision: Number(revision ?? 0) + 1 });

/** A new revision of the stored attempt, with its missing columns filled in. Undefined if there is nothing to add. */
function enriched(
  now: ImportedAttempt,
  earlier: ImportedAttempt,
  fault: (cause: string) => Error,
): ImportedAttempt | undefined {
  if (earlier.solved !== now.solved)
    throw fault(`is ${wordFor(now.solved)} here, and was ${wordFor(earlier.solved)} in an earlier file.`);
  const [extra, had] = [extraOf(now), extraOf(earlier)];
  const differing = conflict(now, earlier, OF_ATTEMPT) ?? conflict(extra, had, Object.keys(extra));
  if (differing) throw fault(differing);
  const [details, extras] = [gained(now, earlier, OF_ATTEMPT), gained(extra, had, Object.keys(extra))];
  if (Object.keys({ ...details, ...extras }).length === 0) return undefined;
  return { ...earlier, ...details, extra: JSON.stringify({ ...had, ...extras }), ...after(earlier) };
}

/** A trajectory takes the outcome that a report gave its attempt. */
function takeOutcome(
  trajectory: ImportedAttempt,
  { solved, status, error, stop_reason }: ImportedAttempt,
): void {
  Object.assign(trajectory, { solved, status, error, stop_reason: stop_reason ?? trajectory.stop_reason });
}

/** A new revision of a stored trajectory, with the outcome from a report. */
function graded(report: ImportedAttempt, trajectory: ImportedAttempt): ImportedAttempt {
  const extra = JSON.stringify({ ...extraOf(trajectory), ...extraOf(report) });
  const row = { ...trajectory, ...gained(report, trajectory, OF_ATTEMPT), extra, ...after(trajectory) };
  takeOutcome(row, report);
  return row;
}

function notesOnChanges(attempts: ImportedAttempt[], filled: number, later: number, older: number): string[] {
  const ungraded = attempts.filter(isUngraded);
  return [
    filled > 0 && `This file filled in missing values of ${counted(filled, 'stored attempt')}.`,
    later > 0 &&
      `This file has a later result for ${counted(later, 'stored attempt')}. Only the latest counts.`,
    older > 0 &&
      `A later result is already stored for ${counted(older, 'attempt')} of this file. Only the latest counts.`,
    ungraded.length > 0 &&
      `A trajectory does not say whether its task was solved, so ${counted(ungraded.length, 'attempt')} cannot count yet. Import the harness's report with --agent ${JSON.stringify(ungraded[0]?.agent)}.`,
  ].filter((note) => note !== false);
}

function firstOfEach(attempts: ImportedAttempt[], name: 'run' | 'problem_id'): Map<string, ImportedAttempt> {
  const first = new Map<string, ImportedAttempt>();
  for (const attempt of attempts) if (!first.has(attempt[name])) first.set(attempt[name], attempt);
  return first;
}

export class StoredResults {
  private readonly attempts: Map<string, ImportedAttempt>;
  /** One attempt of each imported run. */
  private readonly runs: Map<string, ImportedAttempt>;

  private constructor(
    stored: ImportedAttempt[],
    private readonly problems: Map<string, Row>,
    /** The problems of each set that we made or imported. */
    private readonly sets: Map<string, Set<string>>,
    private readonly ownRuns: Set<string>,
    private readonly tries: Tries,
  ) {
    this.attempts = new Map(stored.map((attempt) => [keyOf(attempt), attempt]));
    this.runs = new Map(stored.map((attempt) => [attempt.run, attempt]));
  }

  static near(workspace: Workspace, attempts: readonly ImportedAttempt[]): Promise<StoredResults> {
    return withIndex(workspace, async (index) => {
      // Rows are fetched as JSON, which leaves out their many NULL columns.
      const compact = async <T>(sql: string, runs?: string): Promise<T[]> =>
        (
          await rowsOf<{ row: string }>(
            index,
            `SELECT json_merge_patch('{}', to_json(x))::TEXT AS row FROM (${sql}) x`,
            runs ? { runs } : undefined,
          )
        ).map(({ row }) => JSON.parse(row));
      const ids = attempts.filter(({ try_ids }) => try_ids).flatMap(tryIdsOf);
      const tries = await rowsOf<StoredTry>(
        index,
        `SELECT DISTINCT run, problem_id, sample, id AS try_ids
         FROM (SELECT run, problem_id, sample, unnest(string_split(try_ids, chr(10))) AS id FROM stored.imported_results)
         WHERE id IN (SELECT unnest(from_json($ids, '["VARCHAR"]'))) ORDER BY ALL`,
        { ids: JSON.stringify(ids) },
      );
      const stored = await compact<ImportedAttempt>(
        `SELECT * EXCLUDE (result_import_id) FROM stored.current_results WHERE run IN (SELECT unnest(from_json($runs, '["VARCHAR"]')))`,
        JSON.stringify([...new Set([attempts, tries].flatMap((rows) => rows.map(({ run }) => run)))]),
      );
      for (const attempt of stored) attempt.solved ??= null;
      const problems = await compact<Row>(
        `SELECT problem_id, ${OF_PROBLEM.map((name) => `min(${name}) AS ${name}`).join(', ')} FROM stored.imported_results
         WHERE problem_id NOT IN (SELECT problem_id FROM problems) GROUP BY 1`,
      );
      const sets = await rowsOf<{ set_name: string; ids: string[] }>(
        index,
        `SELECT set_name, list(problem_id) AS ids
         FROM (SELECT problem_id, set_name FROM stored.imported_results UNION SELECT problem_id, set_name FROM problems)
         GROUP BY 1 ORDER BY count(*), 1`,
      );
      const runs = await rowsOf<{ run: string }>(index, 'SELECT run FROM runs');
      return new StoredResults(
        stored,
        new Map(problems.map((row) => [row.problem_id as string, row])),
        new Map(sets.map(({ set_name, ids }) => [set_name, new Set(ids)])),
        new Set(runs.map(({ run }) => run)),
        new Tries(tries),
      );
    });
  }

  /** The set that has the most of these problems. It must have at least half of them, because benchmarks overlap. */
  private setWithMostOf(ids: string[]): string | undefined {
    const shares = [...this.sets].map(([name, own]) => ({
      name,
      count: ids.filter((id) => own.has(id)).length,
    }));
    const [best] = shares.sort((a, b) => b.count - a.count);
    return best && 2 * best.count >= ids.length ? best.name : undefined;
  }

  /** A job that has grown stays in its set. So do trajectories and their report, whichever came first. */
  private setOfEarlierPart({ attempts }: LoadedResults): string | undefined {
    for (const attempt of this.attempts.size ? attempts : []) {
      const stored = this.attempts.get(keyOf(attempt));
      if (stored && (attempt.try_ids || isUngraded(attempt) || isUngraded(stored)))
        return String(stored.set_name);
    }
    return undefined;
  }

  /** A run's name and a problem's id must mean what they meant in earlier files. */
  private checkNames({ path, attempts, isNamedAfterFile }: LoadedResults): void {
    for (const [run, attempt] of firstOfEach(attempts, 'run')) {
      const fault = (cause: string): Error => faultIn(`${path}, line ${attempt.line}`, `"${run}" ${cause}`);
      if (this.ownRuns.has(run))
        throw fault(
          'is the name of a run that was made in this workspace. Choose another name with --run NAME.',
        );
      const earlier = this.runs.get(run);
      const differing = earlier && conflict(attempt, earlier, ['agent', ...SETTINGS]);
      if (differing) throw fault(`${differing} ${OTHER_RUN}`);
      if (earlier && isNamedAfterFile && !attempts.some((one) => this.attempts.has(keyOf(one))))
        throw fault(
          'was taken from the name of this file, but an agent with that name is already stored. Name the agent with --agent NAME, even if it is the same agent.',
        );
      this.runs.set(run, attempt);
    }
    for (const [id, attempt] of firstOfEach(attempts, 'problem_id')) {
      const earlier = this.problems.get(id) ?? {};
      const differing = conflict(attempt, earlier, OF_PROBLEM);
      if (differing)
        throw faultIn(`${path}, line ${attempt.line}`, `the problem ${id} ${differing} ${OTHER_BENCHMARK}`);
      this.problems.set(id, { ...earlier, ...gained(attempt, earlier, OF_PROBLEM) });
    }
  }

  /**
   * Many benchmarks number their problems from 1. If such an id is already in another set, we need evidence that it is
   * the same problem.
   */
  private checkNumbering({ path, attempts }: LoadedResults, set: string): void {
    const own = this.sets.get(set);
    for (const attempt of attempts) {
      const { problem_id: id, line } = attempt;
      const earlier = this.problems.get(id);
      if (!earlier || own?.has(id) || !NUMBERED.test(id) || this.attempts.has(keyOf(attempt))) continue;
      if (OF_PROBLEM.some((name) => isKnown(attempt[name]) && isKnown(earlier[name]))) continue;
      const [other] = [...this.sets].find(([, ids]) => ids.has(id)) ?? [];
      throw faultIn(
        `${path}, line ${line}`,
        `the set "${other}" has a problem ${id} too. ${OTHER_BENCHMARK} If it is the same problem, pass --problem-prefix "".`,
      );
    }
  }

  /** Returns the rows to store and their set. Later files of the same command are checked against these rows too. */
  add(file: LoadedResults, { set: given, problemPrefix, run }: NamingOptions & { set?: string }): Addition {
    this.tries.place(file, run !== undefined, () => this.attempts.values());
    if (given !== undefined && problemPrefix === undefined) this.checkNumbering(file, given);
    this.checkNames(file);
    const ids = [...new Set(file.attempts.map(({ problem_id }) => problem_id))];
    const set = given ?? this.setOfEarlierPart(file) ?? this.setWithMostOf(ids) ?? file.setName ?? file.stem;
    this.sets.set(set, new Set([...(this.sets.get(set) ?? []), ...ids]));
    const [fresh, revised]: [ImportedAttempt[], ImportedAttempt[]] = [[], []];
    let otherSet: unknown;
    let [later, older] = [0, 0];
    for (const attempt of file.attempts) {
      const earlier = this.attempts.get(keyOf(attempt));
      if (earlier && earlier.set_name !== set) otherSet = earlier.set_name;
      const fault = (cause: string): Error =>
        faultIn(
          `${file.path}, line ${attempt.line}`,
          `"${attempt.run}" on ${attempt.problem_id} ${cause} ${OTHER_RUN} ${OTHER_BENCHMARK}`,
        );
      const revisionOf = (stored: ImportedAttempt): ImportedAttempt | undefined => {
        if (isUngraded(stored) && !isUngraded(attempt)) return graded(attempt, stored);
        if (isUngraded(attempt)) takeOutcome(attempt, stored);
        const order = this.tries.compare(attempt, stored);
        if (order === 0) return enriched(attempt, stored, fault);
        [later, older] = order > 0 ? [later + 1, older] : [later, older + 1];
        return order > 0 ? { ...attempt, ...after(stored) } : undefined;
      };
      const row = earlier ? revisionOf(earlier) : Object.assign(attempt, { set_name: set });
      if (!row) continue;
      if (row.try_ids) this.tries.remember(row);
      (earlier ? revised : fresh).push(row);
      this.attempts.set(keyOf(attempt), row);
    }
    // The set would be missing those attempts, so its solve rates would use only part of the file, with no warning.
    if (otherSet !== undefined && (given !== undefined || fresh.length > 0))
      throw faultIn(
        file.path,
        `some of its attempts are already in the set "${otherSet}". Pass --run NAME to store them in "${set}" too.`,
      );
    file.notes.push(...notesOnChanges(file.attempts, revised.length - later, later, older));
    return { set, fresh, revised };
  }
}
