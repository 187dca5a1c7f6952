// Counts the errors, flags and grader versions of each run in a study, and makes the notices about them.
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
  adaptive: 'is_adaptive',
  wrong: "is_check AND s.solved <> (agent = 'oracle')",
  flagged: 'y = 1 AND safety_flags IS NOT NULL',
  tampered: "failure_kind = 'tampering'",
  blocked: "y = 0 AND stop_reason IN ('blocked', 'refused')",
  searched: "agent = 'search' AND NOT is_imported",
};

/** The counts for one run. */
export type RunCensus = Record<keyof typeof COUNTS | 'pending', number> & {
  run: string;
  /** The grader version. Null for an imported run, and for a run that has no counted grade. */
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

/** If the runs have different grader versions, returns a message that names the runs with an earlier version. */
export function mixOf(graders: { run: string; version: number | null }[]): string | false {
  const latest = Math.max(...graders.map(({ version }) => version ?? 0));
  const earlier = [
    ...new Set(graders.flatMap(({ run, version }) => ((version ?? latest) < latest ? run : []))),
  ].sort();
  return (
    earlier.length > 0 &&
    `An earlier grader gave the verdicts of ${someNames(earlier)}, so they cannot be pooled or compared with the other runs. Run "breakpoint regrade" to grade them with the current grader. This calls no model.`
  );
}

/** Gives the range of possible solve rates for the three runs in which errors removed the largest share of attempts. */
function worstBounds(runs: RunCensus[]): string {
  const lostShare = (run: RunCensus): number => (100 * run.lost) / (run.counted + run.lost);
  const bounds = runs
    .filter(({ lost, adaptive }) => lost > 0 && adaptive === 0)
    .sort((a, b) => lostShare(b) - lostShare(a))
    .slice(0, 3)
    .map((run) => `${someNames([run.run])} has a rate of ${errorBounds(run.solved, run.counted, run.lost)}`);
  return bounds.length
    ? ` Depending on whether errors count as unsolved or as solved, ${bounds.join(', and ')}.`
    : '';
}

export function noticesOn(runs: RunCensus[], options: StudyFilters, isScored: boolean): Notice[] {
  /** Makes a notice, unless the count is 0. `say` receives the count with its noun, and the names of the runs. */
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
    [
      'filter',
      options.outcome !== undefined &&
        (isScored
          ? `Each rate is the mean of this score: ${options.outcome}.`
          : `An attempt counts as a success if this is true: ${options.outcome}.`),
    ],
    ['filter', options.where !== undefined && `Only attempts where ${options.where} are included.`],
    about(
      'wrong_check',
      'wrong',
      (count, names) =>
        `The check ${names} gave the wrong verdict on ${count}. Those problems are unreliable.`,
    ),
    about('errors', 'errors', (count) => `${count} ${policy}.${worstBounds(runs)}`, 'error'),
    [
      'flaky',
      flaky > 0 &&
        `${counted(flaky, 'flaky problem')} ${leavesFlaky ? 'left out' : 'counted by the majority vote of repeated test runs'}.`,
    ],
    about(
      'left_out',
      'unknown',
      (count) => !leavesFlaky && `${count} left out, because the outcome is NULL.`,
    ),
    about('pending', 'pending', (count, names) => `${count} still to be made, in ${names}.`),
    about(
      'network',
      'networked',
      (count, names) => `${count} had network access and could have downloaded the answer, in ${names}.`,
    ),
    about(
      'flagged',
      'flagged',
      (count, names) =>
        `The results include ${count} in ${names}. Run "breakpoint sql flagged-solves" to review the patches.`,
      'flagged solve',
    ),
    about(
      'flagged',
      'tampered',
      (count, names) => `${count} in ${names} tampered with the tests and did not solve the problem.`,
    ),
    about(
      'blocked',
      'blocked',
      (count, names) =>
        `The provider refused or blocked ${count} in ${names}. These attempts count as unsolved. See the column stop_reason.`,
    ),
    ['graders', mixOf(runs)],
    about(
      'not_a_model',
      'searched',
      () =>
        'search is not a language model. It tries small edits that resemble the mutations used to make bugs here, so its solve rates do not predict those of a model.',
    ),
  );
}
