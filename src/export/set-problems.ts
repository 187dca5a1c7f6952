// Loads a set's problems, with everything that an export needs to know about them.
import { join } from 'node:path';
import { describeFailures } from '../agents/feedback.js';
import { labelOf } from '../agents/label.js';
import { fill, PROMPTS, UNSEEN_PROMPTS } from '../agents/prompts.js';
import { describeRegion } from '../agents/region-brief.js';
import { traitsOf } from '../agents/traits.js';
import { InputError } from '../core/errors.js';
import { fenced } from '../core/markdown.js';
import { withoutSecrets, withoutWrittenSecrets } from '../core/secrets.js';
import type { Value } from '../core/table.js';
import { someNames } from '../core/wording.js';
import { ownColumnsOf, readRows, withIndex } from '../db/read.js';
import { Fingerprints } from '../grading/copies/fingerprints.js';
import { emptied, holding } from '../grading/copies/hide.js';
import { type Copy, searchTree } from '../grading/copies/search.js';
import { gradedSuite, hidesTests, shownSuite } from '../grading/shown.js';
import { namedSet, noProblemsIn } from '../pipeline/select/sets.js';
import { checkedBaseline, type GuardExceptions } from '../pytest/repo-checks.js';
import { isInTestFolder } from '../repos/contents/credentials.js';
import { publicOrigin } from '../repos/origin.js';
import { withoutReleaseNotes } from '../repos/release-notes.js';
import { treeOf, withheldFrom } from '../repos/snapshot.js';
import type { Tree } from '../repos/tree.js';
import { secretsOf } from '../repos/variables.js';
import type { Target } from '../schema/fields.js';
import type { OwnColumn } from '../schema/own-column.js';
import { removedIn } from '../schema/problem.js';
import type { Baseline, Problem, Repo, Stored } from '../schema/subjects.js';
import { folderName } from '../store/outputs.js';
import { listRecords, readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import type { ExportRequest } from './format.js';

export interface SetRepo extends GuardExceptions {
  repo: Repo;
  /** The repository's name, with a suffix if the set holds two revisions of the repository. */
  name: string;
  /** Files that contain a copy of a problem's answer are emptied, except in test folders, where tests may need them. */
  tree: Tree;
  /** The files that contain a copy of any of the repository's functions. */
  copies: Copy[];
  baseline: Baseline;
  environment: Stored<'environment'>;
  /** Null for a local folder, whose path says nothing to a reader and may be private. */
  origin: string | null;
}

export interface SetProblem extends SetRepo {
  problem: Problem;
  /** The original code as `eval` uses it for this problem. For a revert, it has no release notes. */
  gradedTree: Tree;
  /** The problem's row in the view `problems`. */
  row: Record<string, Value>;
  /** The user's own columns in that row. */
  own: OwnColumn[];
  /** The flags of `corrupt` that made it, as JSON. */
  madeWith: string | null;
  selectedAt: string;
}

/** A problem's cell, split, weight and own columns, for a format that has a place for other data. NULL values are left out. */
export const featuresOf = ({ row, own }: SetProblem): Record<string, Value> =>
  Object.fromEntries(
    ['stratum', 'split', 'weight', ...own.map(({ name }) => name)].flatMap((name) =>
      row[name] === null ? [] : [[name, row[name] as Value]],
    ),
  );

/** Loads a repository for export. Secrets are removed from its commands, since earlier releases stored them there. */
async function openRepo(workspace: Workspace, repo: Repo, name: string, targets: Target[]): Promise<SetRepo> {
  const shown = (line: string | null): string | null => line && withoutWrittenSecrets(line);
  const { install, test_command } = repo.settings;
  const { baseline, ...exceptions } = checkedBaseline(workspace, repo.environment_id);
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
    ...exceptions,
    environment: readRecord(workspace, 'environment', repo.environment_id),
    baseline: { ...baseline, command: withoutWrittenSecrets(baseline.command) },
    origin: publicOrigin(repo),
  };
}

export async function problemsOfSet({ stage: { workspace }, set }: ExportRequest): Promise<SetProblem[]> {
  const stored = namedSet(workspace, set);
  const rows = await readRows<Record<string, Value> & { problem_id: string; repo_id: string }>(
    workspace,
    `SELECT p.*, m.repo_id, r.made_with AS "#made_with" FROM problems p JOIN stored.set_problems m USING (set_name, problem_id)
     LEFT JOIN stored.problem_recipes r USING (set_name, problem_id) WHERE set_name = $set ORDER BY repo, problem_id`,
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
    // Every revision that a bundle added beside the workspace's own has the number 0.
    const name = sharesName ? `${repo.name}@${repo.revision || repo.id.slice(0, 7)}` : repo.name;
    const targets = problems.flatMap(({ row, problem }) =>
      row.repo_id === repo.id ? removedIn(problem) : [],
    );
    repos.set(repo.id, await openRepo(workspace, repo, name, targets));
  }
  const own = await withIndex(workspace, (index) => ownColumnsOf(index, 'functions', 'problems'));
  const secrets = records.flatMap(({ settings }) => secretsOf(settings));
  const withoutNotes = new Map<Tree, Tree>();
  return problems.map(({ row, problem }) => {
    const repo = repos.get(row.repo_id) as SetRepo;
    const isRevert = problem.method === 'revert';
    if (isRevert && !withoutNotes.has(repo.tree)) withoutNotes.set(repo.tree, withoutReleaseNotes(repo.tree));
    const failures = problem.failures.map((one) => ({
      ...one,
      message: withoutSecrets(one.message, secrets),
    }));
    return {
      ...gradedSuite(repo, problem),
      gradedTree: isRevert ? (withoutNotes.get(repo.tree) as Tree) : repo.tree,
      problem: { ...problem, failures },
      row,
      own,
      madeWith: row['#made_with'] as string | null,
      selectedAt: stored.created_at,
    };
  });
}

export const reposOf = (problems: SetProblem[]): SetRepo[] => [
  ...new Map(problems.map((one) => [one.name, one])).values(),
];

/** In the public copy of a set: the repositories from which functions were selected that gave no problem. */
export const idleRepos = (copy: Workspace, problems: SetProblem[]): Repo[] =>
  listRecords(copy, 'repo').filter(({ id }) => !problems.some(({ repo }) => repo.id === id));

export const notesOnIdle = (idle: Repo[]): string[] =>
  idle.length > 0
    ? [
        `The export also holds the code of ${someNames(idle.map(({ name }) => name))}, from which functions were selected that gave no problem.`,
      ]
    : [];

/** Writes the original code, so that the problems can be used without access to the repository's origin. */
export function writeRepos(folder: string, problems: SetProblem[]): void {
  for (const { name, tree } of reposOf(problems)) tree.writeTo(join(folder, folderName(name)));
}

export const idsAt = ({ tests }: Baseline, positions: number[]): string[] =>
  positions.map((at) => tests[at]?.id as string);

/** The agent's copy. It has the bug, and no held-out test and no copy of the answer. */
export function agentTree(workspace: Workspace, one: SetProblem): Tree {
  const shown = shownSuite({ workspace, tree: one.gradedTree, baseline: one.baseline }, one.problem).tree;
  return emptied(
    shown,
    holding(one.copies, removedIn(one.problem)).filter((path) => shown.has(path)),
  );
}

/** The task text for an agent. It names any removed function, and lists the failures that the agent may see. */
export function statementOf({ problem, baseline }: SetProblem): string {
  const traits = traitsOf(problem);
  const task = traits.includes('region')
    ? describeRegion(problem, 'remove')
    : problem.method === 'remove'
      ? problem.targets.map((target) =>
          fill(PROMPTS.broken.remove, { function: labelOf(target), path: target.path }),
        )
      : [PROMPTS.broken.discovery];
  const heldOut = new Set(problem.held_out);
  const failing = problem.failing.filter((position) => !heldOut.has(position));
  // The stored tracebacks are left out if tests are hidden, because they quote files that contain those tests.
  const failures = hidesTests(problem) ? [] : problem.failures;
  const { goal, noneFailing } = traits.includes('unseen_tests') ? UNSEEN_PROMPTS : PROMPTS;
  const tests = failing.length ? fenced(describeFailures(baseline, { failing, failures })) : noneFailing;
  return `${[...task, goal, tests].join('\n\n')}\n`;
}

/** Notes about files and environment variables that the export leaves out, but that a build or the tests may need. */
export function notesOnRepos(workspace: Workspace, problems: SetProblem[]): string[] {
  return reposOf(problems).flatMap(({ repo, name }) => {
    const [withheld, { variables }] = [withheldFrom(workspace, repo), repo.settings];
    return [
      withheld.length > 0 &&
        `${name}: these files may hold credentials, and were left out: ${withheld.join(', ')}.`,
      variables &&
        `${name}: building and testing this repository needs these environment variables: ${variables.join(', ')}.`,
    ].filter((note) => typeof note === 'string');
  });
}
