// Counts what each run has in a study: its errors, flags and graders. The notices on those come from here.
import { sum } from '../core/collections.js';
import { counted, someNames } from '../core/wording.js';
import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { errorBounds, type Notice, type NoticeIf, noticesOf } from './notices.js';
import type { StudyFilters } from './study.js';

const COUNTS = {
  attempts: 'true',
  counted: 'y IS NOT NULL',
  solved: 'y = 1',
  errors: "status = 'error'",
  lost: 'is_lost',
  unknown: "status = 'graded' AND y IS NULL",
  networked: 'had_network',
  checks: 'is_check',
  wrong: "is_check AND s.solved <> (agent = 'oracle')",
  flagged: 'y = 1 AND safety_flags IS NOT NULL',
  tampered: "failure_kind = 'tampering'",
  blocked: "y = 0 AND stop_reason IN ('blocked', 'refused')",
  searched: "agent = 'search' AND NOT is_imported",
};

/** One run's share of the study. */
export type RunCensus = Record<keyof typeof COUNTS | 'pending', number> & {
  run: string;
  /** Null for an imported run, and for one without a grade that counts. */
  version: number | null;
  flaky: string[] | null;
};

export function takeCensus(index: Connection): Promise<RunCensus[]> {
  const counts = Object.entries(COUNTS).map(([name, test]) => `count(*) FILTER (${test}) AS ${name}`);
  return rowsOf<RunCensus>(
    index,
    `SELECT c.*, coalesce(r.pending, 0) AS pending FROM (
       SELECT run, ${counts.join(', ')}, max(grader_version) FILTER (y IS NOT NULL) AS version,
         list(DISTINCT problem_id) FILTER (is_flaky) AS flaky
       FROM study s GROUP BY run
     ) c LEFT JOIN (SELECT run, sum(pending)::INT AS pending FROM runs GROUP BY run) r USING (run) ORDER BY run`,
  );
}

/** Says which runs an earlier grader graded, where there are later ones beside them. */
export function mixOf(graders: { run: string; version: number | null }[]): string | false {
  const latest = Math.max(...graders.map(({ version }) => version ?? 0));
  const earlier = [
    ...new Set(graders.flatMap(({ run, version }) => ((version ?? latest) < latest ? run : []))),
  ].sort();
  return (
    earlier.length > 0 &&
    `An earlier grader gave the verdicts of ${someNames(earlier)}, so they cannot be pooled or compared with the others. "breakpoint regrade" brings them forward, and calls no model.`
  );
}

/** For the runs that lost the greatest share of their attempts. */
function worstBounds(runs: RunCensus[]): string {
  const lostShare = (run: RunCensus): number => (100 * run.lost) / (run.counted + run.lost);
  const bounds = runs
    .filter(({ lost }) => lost > 0)
    .sort((a, b) => lostShare(b) - lostShare(a))
    .slice(0, 3)
    .map((run) => `${someNames([run.run])} has ${errorBounds(run.solved, run.counted, run.lost)}`);
  return bounds.length ? ` If they count as unsolved or as solved, ${bounds.join(', and ')}.` : '';
}

export function noticesOn(runs: RunCensus[], options: StudyFilters): Notice[] {
  /** A notice, unless the count is 0. `say` gets the count with its noun, and the runs' names. */
  const about = (
    kind: Notice['kind'],
    name: keyof typeof COUNTS | 'pending',
    say: (count: string, runs: string) => string | false,
    noun = 'attempt',
  ): NoticeIf => {
    const own = runs.filter((run) => run[name] > 0);
    const [total, names] = [sum(own.map((run) => run[name])), own.map(({ run }) => run)];
    return [kind, total > 0 && say(counted(total, noun), someNames(names, 3))];
  };
  const flaky = new Set(runs.flatMap((run) => run.flaky ?? [])).size;
  const leavesFlaky = options.flaky === 'exclude';
  const policy = options.errors === 'fail' ? 'counted as unsolved' : 'left out';
  return noticesOf(
    ['filter', options.outcome !== undefined && `A success is: ${options.outcome}.`],
    ['filter', options.where !== undefined && `Only attempts where ${options.where}.`],
    about(
      'wrong_check',
      'wrong',
      (count, names) =>
        `The check ${names} gave the wrong verdict on ${count}. Those problems are unreliable.`,
    ),
    about('errors', 'errors', (count) => `${count} ${policy}.${worstBounds(runs)}`, 'error'),
    [
      'flaky',
      flaky > 0 && `${counted(flaky, 'flaky problem')} ${leavesFlaky ? 'left out' : 'counted by vote'}.`,
    ],
    about('left_out', 'unknown', (count) => !leavesFlaky && `${count} left out, as the outcome is NULL.`),
    about('pending', 'pending', (count, names) => `${count} still to be made, in ${names}.`),
    about(
      'network',
      'networked',
      (count, names) => `${count} had the network, and could have fetched the answer, in ${names}.`,
    ),
    about(
      'flagged',
      'flagged',
      (count, names) => `${count} counted, in ${names}. "breakpoint sql flagged-solves" lists the patches.`,
      'flagged solve',
    ),
    about(
      'flagged',
      'tampered',
      (count, names) => `${count} tampered with the tests and did not solve, in ${names}.`,
    ),
    about(
      'blocked',
      'blocked',
      (count, names) =>
        `The provider refused or blocked ${count} in ${names}. Those count as unsolved. See the column stop_reason.`,
    ),
    ['graders', mixOf(runs)],
    about(
      'not_a_model',
      'searched',
      () =>
        "search is not a language model. It tries small edits, which resemble the mutators that make bugs here, so its rates say nothing of a model's.",
    ),
  );
}
