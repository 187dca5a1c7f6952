// An agent's trajectories have no outcome, and a harness's report has no cost. Together they are one set of attempts.
import { basename, dirname, resolve, sep } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { hashBytes } from '../../core/hash.js';
import { someNames } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import type { LoadedResults } from './attempts.js';
import type { ReadAttempt } from './format.js';

/** The error of an attempt that waits for its outcome. Stored rows are recognised by these words, so never change them. */
export const UNGRADED = 'No report has given its outcome yet';

export const isUngraded = ({ error }: Partial<ReadAttempt>): boolean => error === UNGRADED;

/** One file for each task becomes one import, which is named after the folder that holds all the files. */
function merged(files: LoadedResults[]): LoadedResults {
  const [first] = files as [LoadedResults];
  if (files.length === 1) return first;
  let path = dirname(first.path);
  const holdsAll = (): boolean =>
    resolve(path) === sep || files.every((file) => resolve(file.path).startsWith(resolve(path) + sep));
  while (!holdsAll()) path = dirname(path) === path ? resolve(path, '..') : dirname(path);
  return {
    ...first,
    path,
    stem: basename(resolve(path)) || first.stem,
    sha256: hashBytes(files.map(({ sha256 }) => sha256).join()),
    attempts: files.flatMap(({ attempts }) => attempts),
    transcripts: new Map(files.flatMap(({ transcripts }) => [...(transcripts ?? [])])),
  };
}

/** Puts the trajectories after the other files. Those that a report among the files grades join that report's run. */
export function withTrajectoriesJoined(files: LoadedResults[]): LoadedResults[] {
  const isTrajectory = ({ attempts: [first] }: LoadedResults): boolean => isUngraded(first ?? {});
  const others = files.filter((file) => !isTrajectory(file));
  const reported = others.flatMap(({ isReport, attempts }) => (isReport ? attempts : []));
  const taken = new Set<string>();
  const runs = [...groupBy(files.filter(isTrajectory), ({ attempts }) => attempts[0]?.agent).values()].map(
    merged,
  );
  for (const { path, attempts } of runs) {
    const ids = new Set(attempts.map(({ problem_id }) => problem_id));
    const grading = groupBy(
      reported.filter(({ problem_id }) => ids.has(problem_id)),
      ({ run }) => run,
    );
    const [report] = [...grading.values()].flat();
    if (!report) continue;
    if (grading.size > 1 || taken.has(report.run))
      throw faultIn(
        path,
        `we cannot tell which report grades these trajectories (${someNames([...grading.keys()])}). Import the trajectories and the report of one agent at a time.`,
      );
    taken.add(report.run);
    for (const attempt of attempts) Object.assign(attempt, { run: report.run, agent: report.agent });
  }
  return [...others, ...runs];
}
