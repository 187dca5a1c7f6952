import { checkName, checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { compareText } from '../../core/hash.js';
import { startTask } from '../../core/progress.js';
import { withWrittenBug } from '../../corruptions/written.js';
import { readRows } from '../../db/read.js';
import { EditError } from '../../python/functions.js';
import { addRepo } from '../../repos/add-repo.js';
import { namedRepos } from '../../repos/catalog.js';
import { Tree } from '../../repos/tree.js';
import type { Target } from '../../schema/fields.js';
import { type Member, memberSchema } from '../../schema/set.js';
import type { Repo } from '../../schema/subjects.js';
import { analyzeMissing } from '../analyze/analyze.js';
import { confirmEdits, verdictOf, withSplit } from '../corrupt/candidates.js';
import { publishDataset } from '../corrupt/datasets.js';
import { prepareRepo, targetOf } from '../corrupt/prepared-repo.js';
import { type SandboxOptions, withTestPool } from '../executors.js';
import { checkNameFree, freeze, type NewSet } from '../select/sets.js';
import { runStage, type Stage, type StageOptions } from '../stage.js';
import { type BugFile, readBugFile, type WrittenBug } from './bug-file.js';

export interface LoadOptions extends StageOptions, SandboxOptions {
  /** A TOML file of bugs, or `invariants` for the example that comes with the package. */
  file: string;
  /** Default: the repository's name. */
  set?: string | undefined;
  /** The minimum number of tests, including hidden tests, that a bug must fail. Default 1. */
  minFailing?: number | undefined;
}

export interface LoadResult {
  set: string;
  repo: string;
  problems: number;
  bugs: {
    bug: string;
    function: string;
    problem_id: string | null;
    /** Null where the tests were not run on it. */
    failing_tests: number | null;
    rejection: string | null;
  }[];
}

type PlacedBug = WrittenBug & { member: Member };

async function repoOf(stage: Stage, { source, repo: name }: BugFile): Promise<Repo> {
  const repo =
    source === undefined
      ? (namedRepos(stage.workspace, [name ?? ''])[0] as Repo)
      : (await addRepo(stage.workspace, { source, name }, () => {}, stage.signal)).repo;
  const [failure] = await analyzeMissing(stage, [repo]);
  if (failure) throw new InputError(`${repo.name} could not be analysed. ${failure.message}`);
  return repo;
}

/** Finds each bug's function and tries its edit, so that a mistake in the file is reported before any test runs. */
async function place(stage: Stage, repo: Repo, bugs: WrittenBug[]): Promise<PlacedBug[]> {
  const functions = await readRows<Target>(
    stage.workspace,
    `SELECT f.*, r.id AS repo_id, r.analysis_id, NULL AS problem_id, NULL AS stratum
     FROM functions f JOIN stored.current_repos r ON r.name = f.repo WHERE f.repo = $repo ORDER BY start_line`,
    { repo: repo.name },
  );
  const tree = Tree.open(stage.workspace, repo.snapshot);
  const placed: PlacedBug[] = [];
  for (const bug of bugs) {
    const refuse = (cause: string): InputError => new InputError(`The bug "${bug.name}": ${cause}`);
    const inFile = functions.filter(({ path }) => path === bug.path);
    const [qualname, nth = '1'] = bug.function.split('#');
    const target = inFile.find((row) => row.qualname === qualname && row.ordinal === Number(nth) - 1);
    if (inFile.length === 0)
      throw refuse(
        `${repo.name} has no source file ${bug.path} with functions. Give the path from the root of the repository.`,
      );
    if (!target)
      throw refuse(
        `${bug.path} has no function ${bug.function}. It has: ${inFile
          .slice(0, 30)
          .map((row) => row.qualname)
          .join(', ')}.`,
      );
    await withWrittenBug(tree.read(bug.path), target, bug.writing).catch((error: unknown) => {
      throw error instanceof EditError ? refuse(error.message) : error;
    });
    placed.push({ ...bug, member: memberSchema.parse(target) });
  }
  return placed;
}

export function load(options: LoadOptions): Promise<LoadResult> {
  return runStage(options, async (stage) => {
    const { workspace } = stage;
    const file = readBugFile(options.file);
    const minFailing = checkWhole(options.minFailing, '--min-failing') ?? 1;
    if (options.set !== undefined) checkName(options.set, 'set');
    const repo = await repoOf(stage, file);
    const bugs = await place(stage, repo, file.bugs);
    const members = [...new Map(bugs.map(({ member }) => [member.function_id, member])).values()];
    members.sort((a, b) => compareText(a.function_id, b.function_id));
    const set: NewSet = {
      name: options.set ?? repo.name,
      holds: 'functions',
      sql: `SELECT function_id FROM functions\nWHERE function_id IN (${members.map(({ function_id }) => `'${function_id}'`).join(', ')})`,
      seed: 0,
      selection: { hidden_tests: file.hiddenTests },
      members,
      hidden_tests: file.hiddenTests,
      refill: undefined,
    };
    checkNameFree(workspace, set);
    const made = await withTestPool(stage, options, async (executor) => {
      const prepared = await prepareRepo(stage, executor, members[0] as Member);
      const advance = startTask(stage.onEvent, `${repo.name}: confirming bugs`, bugs.length);
      return Promise.all(
        bugs.map(async (bug) => {
          const { member, name, invariant, writing } = bug;
          const edit = {
            by: 'writing',
            target: targetOf(prepared, member.function_id),
            name,
            invariant,
            writing,
          } as const;
          const whole = await confirmEdits(prepared, [edit], minFailing);
          const result = await withSplit(prepared, whole, {
            declared: file.hiddenTests,
            share: null,
            seed: 0,
          });
          advance();
          return { bug, verdict: verdictOf(result), failing: result.problem?.failing.length ?? null };
        }),
      );
    });
    await freeze(workspace, [set]);
    await publishDataset(workspace, {
      set_name: set.name,
      method: 'written',
      n_corruptions: 1,
      relation: null,
      min_failing: minFailing,
      settings: {},
      entries: made.map(({ bug, verdict }) => ({ ...bug.member, ...verdict, is_refill: false })),
    });
    return {
      set: set.name,
      repo: repo.name,
      problems: made.filter(({ verdict }) => verdict.rejection === null).length,
      bugs: made.map(({ bug, verdict: { problem_id, rejection }, failing }) => ({
        bug: bug.name,
        function: bug.function,
        problem_id,
        failing_tests: failing,
        rejection,
      })),
    };
  });
}
