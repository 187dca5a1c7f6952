// A set's problems, with all that an export says of them.

import { join } from 'node:path';
import { describeFailures, labelOf } from '../../agents/brief.js';
import { fill, PROMPTS } from '../../agents/prompts.js';
import { InputError } from '../../core/errors.js';
import { fenced } from '../../core/markdown.js';
import type { Baseline, Problem, Repo } from '../../core/records.js';
import type { Value } from '../../core/table.js';
import { withoutCredentials } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { hidesTests } from '../../grading/shown.js';
import { namedSet, noProblemsIn } from '../../pipeline/sets.js';
import { Tree } from '../../repos/tree.js';
import { readRecord } from '../../store/records.js';
import type { ExportRequest } from './format.js';
import { folderName } from './layout.js';

export interface SetRepo {
  repo: Repo;
  /** Its name, with a suffix where the set holds two revisions of it. */
  name: string;
  tree: Tree;
  baseline: Baseline;
  /** Null for a local folder, whose path says nothing to a reader and may be private. */
  origin: string | null;
}

export interface SetProblem extends SetRepo {
  problem: Problem;
  /** Its row of the view `problems`. */
  row: Record<string, Value>;
}

export async function problemsOfSet({ stage: { workspace }, set }: ExportRequest): Promise<SetProblem[]> {
  const stored = namedSet(workspace, set);
  const rows = await readRows<Record<string, Value> & { problem_id: string; repo_id: string }>(
    workspace,
    'SELECT p.*, m.repo_id FROM problems p JOIN stored.set_problems m USING (set_name, problem_id) WHERE set_name = $set ORDER BY repo, problem_id',
    { set },
  );
  if (rows.length === 0) throw new InputError(noProblemsIn(stored));
  const records = [...new Set(rows.map(({ repo_id }) => repo_id))].map((id) =>
    readRecord(workspace, 'repo', id),
  );
  const repos = new Map(
    records.map((repo): [string, SetRepo] => [
      repo.id,
      {
        repo,
        name: records.some((other) => other !== repo && other.name === repo.name)
          ? `${repo.name}@${repo.revision}`
          : repo.name,
        tree: Tree.open(workspace, repo.snapshot),
        baseline: readRecord(workspace, 'baseline', repo.environment_id),
        origin: repo.origin.startsWith('/') ? null : withoutCredentials(repo.origin),
      },
    ]),
  );
  return rows.map((row) => ({
    ...(repos.get(row.repo_id) as SetRepo),
    problem: readRecord(workspace, 'candidate', row.problem_id),
    row,
  }));
}

export const reposOf = (problems: SetProblem[]): SetRepo[] => [
  ...new Map(problems.map((one) => [one.name, one])).values(),
];

/** The clean code, so that the problems can be used where its origin is out of reach. */
export function writeRepos(folder: string, problems: SetProblem[]): void {
  for (const { name, tree } of reposOf(problems)) tree.writeTo(join(folder, folderName(name)));
}

export const idsAt = ({ tests }: Baseline, positions: number[]): string[] =>
  positions.map((at) => tests[at]?.id as string);

/** What an agent is told: the function of a removal, and the failures that it may see. */
export function statementOf({ problem, baseline }: SetProblem): string {
  const task =
    problem.method === 'remove'
      ? problem.targets.map((target) =>
          fill(PROMPTS.broken.remove, { function: labelOf(target), path: target.path }),
        )
      : [PROMPTS.broken.discovery];
  const failing = problem.failing.filter((position) => !problem.held_out.includes(position));
  // The stored tracebacks come from files that hold the hidden tests too.
  const failures = hidesTests(problem) ? [] : problem.failures;
  return `${[...task, PROMPTS.goal, fenced(describeFailures(baseline, { failing, failures }))].join('\n\n')}\n`;
}
