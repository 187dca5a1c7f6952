// A set's problems, with all that an export says of them.
import { join } from 'node:path';
import { describeFailures, labelOf } from '../agents/brief.js';
import { fill, PROMPTS } from '../agents/prompts.js';
import { InputError } from '../core/errors.js';
import { fenced } from '../core/markdown.js';
import { withoutSecrets, withoutWrittenSecrets } from '../core/secrets.js';
import type { Value } from '../core/table.js';
import { withoutCredentials } from '../core/wording.js';
import { readRows } from '../db/read.js';
import { Fingerprints } from '../grading/copies/fingerprints.js';
import { emptied, holding } from '../grading/copies/hide.js';
import { type Copy, searchTree } from '../grading/copies/search.js';
import { gradedSuite, hidesTests } from '../grading/shown.js';
import { namedSet, noProblemsIn } from '../pipeline/select/sets.js';
import { checkedBaseline } from '../pytest/repo-checks.js';
import { isInTestFolder } from '../repos/contents/credentials.js';
import { treeOf, withheldFrom } from '../repos/snapshot.js';
import type { Tree } from '../repos/tree.js';
import { secretsOf } from '../repos/variables.js';
import type { Target } from '../schema/fields.js';
import type { Habit } from '../schema/repo-check.js';
import type { Baseline, Problem, Repo, Stored } from '../schema/subjects.js';
import { folderName } from '../store/outputs.js';
import { readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import type { ExportRequest } from './format.js';

export interface SetRepo {
  repo: Repo;
  /** Its name, with a suffix where the set holds two revisions of it. */
  name: string;
  /** Copies of the problems' answers are emptied, except in test folders, where the tests may need them. */
  tree: Tree;
  /** The files that hold a copy of any of its functions. */
  copies: Copy[];
  baseline: Baseline;
  habits: Habit[];
  environment: Stored<'environment'>;
  /** Null for a local folder, whose path says nothing to a reader and may be private. */
  origin: string | null;
}

export interface SetProblem extends SetRepo {
  problem: Problem;
  /** Its row of the view `problems`. */
  row: Record<string, Value>;
}

/** All that an export may show of a repository. An earlier release may have stored a password in one of its lines. */
async function openRepo(workspace: Workspace, repo: Repo, name: string, targets: Target[]): Promise<SetRepo> {
  const shown = (line: string | null): string | null => line && withoutWrittenSecrets(line);
  const { install, test_command } = repo.settings;
  const { baseline, habits } = checkedBaseline(workspace, repo.environment_id);
  const tree = treeOf(workspace, repo);
  const copies = await searchTree(await Fingerprints.of(repo, tree), repo, tree);
  const mayBeNeeded = (path: string): boolean =>
    isInTestFolder(path) || baseline.tests.some(({ id }) => id.startsWith(`${path}::`));
  return {
    repo: {
      ...repo,
      settings: { ...repo.settings, install: shown(install), test_command: shown(test_command) },
    },
    name,
    tree: emptied(
      tree,
      holding(copies, targets).filter((path) => !mayBeNeeded(path)),
    ),
    copies,
    habits,
    environment: readRecord(workspace, 'environment', repo.environment_id),
    baseline: { ...baseline, command: withoutWrittenSecrets(baseline.command) },
    origin: repo.origin.startsWith('/') ? null : withoutCredentials(repo.origin),
  };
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
  const problems = rows.map((row) => ({ row, problem: readRecord(workspace, 'candidate', row.problem_id) }));
  const repos = new Map<string, SetRepo>();
  for (const repo of records) {
    const sharesName = records.some((other) => other !== repo && other.name === repo.name);
    const name = sharesName ? `${repo.name}@${repo.revision}` : repo.name;
    const targets = problems.flatMap(({ row, problem }) => (row.repo_id === repo.id ? problem.targets : []));
    repos.set(repo.id, await openRepo(workspace, repo, name, targets));
  }
  const secrets = records.flatMap(({ settings }) => secretsOf(settings));
  return problems.map(({ row, problem }) => {
    const failures = problem.failures.map((one) => ({
      ...one,
      message: withoutSecrets(one.message, secrets),
    }));
    return {
      ...gradedSuite(repos.get(row.repo_id) as SetRepo, problem),
      problem: { ...problem, failures },
      row,
    };
  });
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

/** What an export leaves out, and its repositories' builds or tests may need. */
export function notesOnRepos(workspace: Workspace, problems: SetProblem[]): string[] {
  return reposOf(problems).flatMap(({ repo, name }) => {
    const [withheld, { variables }] = [withheldFrom(workspace, repo), repo.settings];
    return [
      withheld.length > 0 &&
        `${name}: these may hold credentials, and were left out: ${withheld.join(', ')}.`,
      variables && `${name}: whoever builds and tests it needs these variables: ${variables.join(', ')}.`,
    ].filter((note) => typeof note === 'string');
  });
}
