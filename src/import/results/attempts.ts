// Turns parsed attempts into rows of `results`, by giving each attempt a run, a sample number and a repository.
import { groupBy } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import type { ReadAttempt, ReadResults } from './format.js';
import { SWE_ID } from './names.js';

export interface NamingOptions {
  /** The run's name. Default: the run name in the file, or else the agent's name. */
  run?: string | undefined;
  /** Goes before each problem's id, to keep apart benchmarks whose ids overlap. */
  problemPrefix?: string | undefined;
}

export type ImportedAttempt = ReadAttempt & { run: string; sample: number };

/** A parsed file in which every attempt has a run name and a sample number. */
export type LoadedResults = Omit<ReadResults, 'attempts'> & {
  path: string;
  stem: string;
  sha256: string;
  attempts: ImportedAttempt[];
};

export const SETTINGS = ['max_iterations', 'test_budget', 'temperature', 'max_tokens', 'thinking_budget'];

export const keyOf = ({ run, problem_id, mode, sample }: ImportedAttempt): string =>
  `${run}\n${problem_id}\n${mode ?? ''}\n${sample}`;

/**
 * A run has one agent in one configuration. If a run name covers several, the settings that differ are appended to it.
 * A name that we generate includes every setting, so that it stays the same when rows are added to the file.
 */
function nameRuns(attempts: ReadAttempt[], given: string | undefined): void {
  for (const [run, own] of groupBy(attempts, (attempt) => given ?? attempt.run ?? attempt.agent)) {
    const differing = ['agent', ...SETTINGS].filter((name) =>
      own.some((attempt) => attempt[name] !== own[0]?.[name]),
    );
    for (const attempt of own) {
      const isNamed = given !== undefined || attempt.run !== undefined;
      const named = isNamed ? differing : SETTINGS.filter((name) => (attempt[name] ?? null) !== null);
      const parts = named.map((name) =>
        name === 'agent' ? attempt.agent : `${name}=${attempt[name] ?? 'none'}`,
      );
      attempt.run = parts.length ? [run, ...parts].join(' ') : run;
    }
  }
}

function cleanNames(file: string, attempts: ReadAttempt[]): void {
  const checked = new Map<string, string>();
  for (const attempt of attempts) {
    for (const field of ['agent', 'problem_id', 'run'] as const) {
      const name = attempt[field];
      if (name === undefined) continue;
      if (!checked.has(name)) {
        if (name.length > 500 || /\p{Cc}/u.test(name))
          throw faultIn(
            `${file}, line ${attempt.line}`,
            `the ${field} ${JSON.stringify(name.slice(0, 60))} is not one line of up to 500 characters. Check for a misplaced quotation mark.`,
          );
        checked.set(name, name.normalize('NFC').replace(/\s/g, ' '));
      }
      attempt[field] = checked.get(name) as string;
    }
  }
}

function numberSamples(file: string, attempts: ImportedAttempt[], notes: string[]): void {
  const seen = new Map<string, number>();
  let repeats = 0;
  for (const attempt of attempts) {
    const key = keyOf(attempt);
    const earlier = seen.get(key);
    if (attempt.sample === undefined) {
      attempt.sample = earlier ?? 0;
      seen.set(key, attempt.sample + 1);
      repeats += Number(earlier === 1);
    } else if (earlier === undefined) seen.set(key, attempt.line);
    else {
      throw faultIn(
        `${file}, line ${attempt.line}`,
        `it repeats line ${earlier}, with the same agent, problem and sample. Remove one of the lines. If they belong to different runs, name the run column with --column run=HEADER.`,
      );
    }
  }
  if (repeats)
    notes.push(
      `The file repeats ${counted(repeats, 'pair')} of agent and problem. The repeated rows were read as separate samples.`,
    );
}

function findRepos(file: string, attempts: ReadAttempt[], notes: string[]): void {
  const repos = new Map<string, ReadAttempt[string]>();
  for (const { problem_id, repo, line } of attempts) {
    const known = repos.get(problem_id) ?? repo;
    if (repo && known !== repo)
      throw faultIn(
        `${file}, line ${line}`,
        `the problem ${problem_id} is in the repository "${repo}" here, but in "${known}" on an earlier line. Give each problem an id of its own.`,
      );
    repos.set(problem_id, known);
  }
  if (![...repos.values()].some(Boolean) && [...repos.keys()].every((id) => SWE_ID.test(id))) {
    for (const id of repos.keys()) repos.set(id, SWE_ID.exec(id)?.slice(1, 3).join('/'));
    notes.push('Repositories were taken from the ids, which have the form owner__name-number.');
  }
  for (const attempt of attempts) attempt.repo = repos.get(attempt.problem_id);
}

/** Completes the attempts in place. */
export function completed(
  file: string,
  { attempts, notes }: ReadResults,
  { run, problemPrefix = '' }: NamingOptions,
): ImportedAttempt[] {
  cleanNames(file, attempts);
  findRepos(file, attempts, notes);
  nameRuns(attempts, run);
  for (const attempt of attempts) {
    attempt.problem_id = problemPrefix + attempt.problem_id;
    attempt.status = attempt.solved === null ? 'error' : 'graded';
  }
  numberSamples(file, attempts as ImportedAttempt[], notes);
  return attempts as ImportedAttempt[];
}
