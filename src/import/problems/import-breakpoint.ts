// Imports a file of Breakpoint's problems. Like our own problems, each is confirmed by running the whole test suite.
import { groupBy } from '../../core/collections.js';
import { compareText } from '../../core/hash.js';
import { startTask } from '../../core/progress.js';
import { seededOrder } from '../../core/random.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import type { Executor } from '../../jobs/executor.js';
import { currentDataset, publishDataset } from '../../pipeline/corrupt/datasets.js';
import { type SandboxOptions, withTestPool } from '../../pipeline/executors.js';
import type { FrozenColumn } from '../../pipeline/select/frozen-columns.js';
import { forRepo, type RepoFailure, type Stage } from '../../pipeline/stage.js';
import { type DatasetRecipe, recipeKey } from '../../schema/dataset.js';
import type { Member } from '../../schema/set.js';
import type { Problem, Repo } from '../../schema/subjects.js';
import { listRecords } from '../../store/records.js';
import type { TheirProblem, TheirRepo } from './breakpoint-file.js';
import { type ImportedSet, publishImport } from './imported-set.js';
import { ProblemMaker } from './problem-maker.js';
import { projectOf } from './repo-map.js';
import { addTheirRepo, type RepoSources } from './their-repo.js';

export interface ImportLimits {
  minFailing: number;
  /** Stop after this many valid problems. Problems are tried in a seeded random order. */
  limit: number | undefined;
  /** The number of problems to combine into one. */
  multi: number;
}

/** `from` is absent for a problem that combines several of the file's problems. */
type KeptProblem = { problem: Problem; maker: ProblemMaker; from?: TheirProblem };
type ProblemsByLine = Map<TheirProblem, KeptProblem | string>;

const repoKey = ({ name, path, url, commit }: TheirRepo): string => JSON.stringify([name, path, url, commit]);
const isKept = (outcome: KeptProblem | string | undefined): outcome is KeptProblem =>
  typeof outcome === 'object';

const memberOf = ({ problem, maker, from }: KeptProblem): Member => ({
  ...maker.memberOf(problem),
  ...from?.frozen,
});

async function validate(
  stage: Stage,
  executor: Executor,
  problems: TheirProblem[],
  { minFailing, limit = problems.length }: ImportLimits,
  where: RepoSources,
  failures: RepoFailure[],
): Promise<ProblemsByLine> {
  const outcomes: ProblemsByLine = new Map();
  const added = new Map<string, Repo | undefined>();
  const makers = new Map<string, Promise<ProblemMaker | undefined>>();
  const waiting = seededOrder(problems, 0, ({ repo, fpath, name, code }) =>
    JSON.stringify([repo.name, fpath, name, code]),
  );
  for (
    let wanted = limit;
    wanted > 0 && waiting.length > 0;
    wanted = limit - [...outcomes.values()].filter(isKept).length
  ) {
    const batch = waiting.splice(0, wanted);
    const byRepo = groupBy(batch, ({ repo }) => repoKey(repo));
    // Add all the repositories before scoring any, so that percentiles do not depend on their order.
    for (const [key, [{ repo }]] of byRepo as Map<string, [TheirProblem]>)
      if (!added.has(key))
        added.set(key, await forRepo(stage, failures, repo.name, () => addTheirRepo(stage, repo, where)));
    const advance = startTask(stage.onEvent, 'Validating problems', batch.length);
    await Promise.all(
      [...byRepo].map(async ([key, own]) => {
        const repo = added.get(key);
        if (repo && !makers.has(key))
          makers.set(
            key,
            forRepo(stage, failures, repo.name, () => ProblemMaker.open(stage, executor, repo, minFailing)),
          );
        const maker = await makers.get(key);
        const made =
          maker &&
          (await forRepo(stage, failures, repo?.name ?? '', () =>
            Promise.all(own.map((one) => maker.make(one).finally(() => advance()))),
          ));
        own.forEach((one, at) => {
          const problem = made?.[at] ?? 'repo_failed';
          outcomes.set(
            one,
            typeof problem === 'string' || !maker ? String(problem) : { problem, maker, from: one },
          );
        });
      }),
    );
    advance(batch.length);
  }
  return outcomes;
}

async function combined(singles: KeptProblem[], size: number): Promise<KeptProblem[]> {
  const groups = [...groupBy(singles, ({ maker }) => maker)].map(async ([maker, own]) => {
    const problems = own.map(({ problem }) => problem);
    return (await maker.grouped(problems, size)).map((problem) => ({ problem, maker }));
  });
  return (await Promise.all(groups)).flat();
}

/** If a problem has several targets and no relation, the targets are the methods of one class. */
const recipeOf = ({ method, targets, relation }: Problem): DatasetRecipe =>
  targets.length > 1 && relation === null
    ? { method, relation, selector: { name: 'class' } }
    : { method, relation, n_corruptions: targets.length };

/** Problems from an earlier import are kept, so nothing is lost if a repository fails during this import. */
async function storeProblems(
  { workspace }: Stage,
  set_name: string,
  kept: KeptProblem[],
  min_failing: number,
): Promise<void> {
  const rows = await readRows<{ id: string }>(
    workspace,
    'SELECT problem_id AS id FROM stored.set_problems WHERE set_name = $set_name',
    { set_name },
  );
  const present = new Set(rows.map(({ id }) => id));
  for (const own of groupBy(kept, ({ problem }) => recipeKey(recipeOf(problem))).values()) {
    const header = { set_name, ...recipeOf((own[0] as KeptProblem).problem), min_failing, settings: {} };
    const entries = currentDataset(workspace, header)?.entries ?? [];
    for (const one of own) {
      const { problem } = one;
      if (!present.has(problem.id))
        entries.push({
          ...memberOf(one),
          problem_id: problem.id,
          rejection: null,
          is_confirmed: true,
          is_refill: false,
        });
      present.add(problem.id);
    }
    entries.sort((a, b) => compareText(a.problem_id ?? '', b.problem_id ?? ''));
    if (entries.length > 0) await publishDataset(workspace, { ...header, entries });
  }
}

/** The own columns that our export wrote, with a value for each problem. */
function ownColumnsIn(kept: KeptProblem[]): FrozenColumn[] {
  const values = kept.flatMap(({ problem, from }) =>
    (from?.own ?? []).map((one) => ({ ...one, id: problem.id })),
  );
  return [...groupBy(values, ({ name }) => name)].map(([name, own]) => ({
    name,
    type: own[0]?.type ?? 'VARCHAR',
    values: new Map(own.map(({ id, value }) => [id, value])),
  }));
}

export async function importBreakpoint(
  stage: Stage,
  problems: TheirProblem[],
  choice: ImportLimits & SandboxOptions,
  where: RepoSources,
  failures: RepoFailure[],
): Promise<ImportedSet> {
  const { workspace } = stage;
  const { set } = where;
  const count = async (): Promise<number> =>
    (await readRows(workspace, 'SELECT 1 AS one FROM problems WHERE set_name = $set', { set: set.name }))
      .length;
  const before = await count();
  const runsModelCode = problems.some(({ code }) => code !== null);
  const { outcomes, kept } = await withTestPool(
    stage,
    { sandbox: choice.sandbox, runsModelCode },
    async (executor) => {
      const outcomes = await validate(stage, executor, problems, choice, where, failures);
      const singles = problems.map((one) => outcomes.get(one)).filter(isKept);
      return { outcomes, kept: choice.multi > 1 ? await combined(singles, choice.multi) : singles };
    },
  );
  const earlier = listRecords(workspace, 'breakpoint_import').filter(({ set_name }) => set_name === set.name);
  const lines = problems
    .filter((one) => outcomes.has(one))
    .map((one) => {
      const { line, repo, fpath, givenName: name, exportedId, theirs } = one;
      const outcome = outcomes.get(one) as KeptProblem | string;
      const made = earlier
        .flatMap((record) => record.problems)
        .find((old) => old.problem_id && old.line === line && old.function_name === name);
      const problem_id = isKept(outcome) ? outcome.problem.id : (made?.problem_id ?? null);
      return {
        line,
        repo: repo.name,
        repo_folder: repo.path && projectOf(repo.path),
        fpath,
        function_name: name,
        exported_id: exportedId,
        problem_id,
        rejection: problem_id ? null : (outcome as string),
        theirs,
      };
    });
  if (kept.length > 0) {
    const all = kept.map(memberOf);
    const members = [...new Map(all.map((member) => [member.function_id, member])).values()];
    members.sort((a, b) => compareText(a.function_id, b.function_id));
    await set.freeze('functions', members, ownColumnsIn(kept));
    await storeProblems(stage, set.name, kept, choice.minFailing);
    await publishImport(workspace, 'breakpoint_import', { set_name: set.name, problems: lines });
  }
  const classes = [...outcomes].filter(
    ([{ name }, outcome]) => isKept(outcome) && outcome.problem.targets[0]?.qualname.startsWith(`${name}.`),
  );
  const now = await count();
  return {
    format: 'breakpoint',
    in_file: problems.length,
    problems: now,
    added: now - before,
    rejected: lines.flatMap(({ line, repo, fpath, function_name, rejection }) =>
      rejection ? [{ line, problem: `${repo} ${fpath} ${function_name}`, rejection }] : [],
    ),
    notes: classes.length
      ? [
          `${counted(classes.length, 'problem')} named a class instead of a function. Such a problem corrupts only the methods of the class whose corruption makes a test fail.`,
        ]
      : [],
  };
}
