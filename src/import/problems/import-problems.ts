// `import problems`. Every file is read and checked before any is stored.
import { checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { SandboxOptions } from '../../pipeline/executors.js';
import { type RepoFailure, runStage, type Stage, type StageOptions } from '../../pipeline/stage.js';
import { faultIn } from '../files/fault.js';
import { type EncodingOptions, type InputFile, withInput } from '../files/input-file.js';
import { readInstances } from '../tasks/instances.js';
import { readBreakpointProblems, type TheirProblem } from './breakpoint-file.js';
import { holdsBreakpointProblems, holdsInstances } from './detect.js';
import { type ImportedSet, SetToImport } from './imported-set.js';
import { RepoMap, type RepoMapOptions } from './repo-map.js';
import { namesOf } from './their-repo.js';

export interface ImportProblemsOptions extends StageOptions, SandboxOptions, RepoMapOptions, EncodingOptions {
  files: string[];
  /** The set's name, if only one file is imported. Default: the file's name. */
  set?: string | undefined;
  /** For Breakpoint's problems: the minimum number of tests that a problem must fail on this machine. Default 1. */
  minFailing?: number | undefined;
  /** For Breakpoint's problems: import only this many valid problems, chosen in a seeded random order. */
  limit?: number | undefined;
  /** For tasks: if false, take the code from the package index and never clone a commit from GitHub. */
  clone?: boolean | undefined;
}

/** Options that exist to support Breakpoint's own command line. */
export interface Variation {
  functionName?: string | undefined;
  /** Remove each function, whatever bug the file gives it. */
  asRemovals?: boolean | undefined;
  multi?: number | undefined;
  mayRename?: boolean | undefined;
}

export interface ImportedProblems extends ImportedSet {
  file: string;
  set_name: string;
}

export interface ImportProblemsResult {
  files: ImportedProblems[];
  failures: RepoFailure[];
}

interface ImportPlan {
  set: SetToImport;
  repoNames: string[];
  run(failures: RepoFailure[]): Promise<ImportedSet>;
}

type Options = ImportProblemsOptions & Variation;

function varied(
  path: string,
  problems: TheirProblem[],
  { functionName, asRemovals }: Variation,
): TheirProblem[] {
  const named = problems.filter(({ name }) => name === (functionName ?? name));
  if (named.length === 0) throw faultIn(path, `no problem in it has the function_name "${functionName}".`);
  return asRemovals
    ? named.map((one) => ({ ...one, ...(one.code !== null && { code: null, exportedId: null }) }))
    : named;
}

function planBreakpoint(stage: Stage, file: InputFile, options: Options, repos: RepoMap): ImportPlan {
  const problems = varied(file.path, readBreakpointProblems(file), options);
  const choice = {
    minFailing: checkWhole(options.minFailing, '--min-failing') ?? 1,
    limit: checkWhole(options.limit, '--limit'),
    multi: checkWhole(options.multi, '--multi') ?? 1,
  };
  const content = problems.map(({ repo, fpath, name, ordinal, code }) => [
    repo.name,
    repo.commit,
    fpath,
    name,
    ordinal,
    code,
  ]);
  const set = new SetToImport(stage.workspace, file, [content, choice], options);
  return {
    set,
    repoNames: problems.flatMap(({ repo }) => namesOf(repo)),
    async run(failures) {
      const { importBreakpoint } = await import('./import-breakpoint.js');
      const where = { path: file.path, set, repos };
      return importBreakpoint(stage, problems, { ...choice, sandbox: options.sandbox }, where, failures);
    },
  };
}

function planTasks(stage: Stage, file: InputFile, options: Options, repos: RepoMap): ImportPlan {
  if (options.limit !== undefined || options.minFailing !== undefined)
    throw faultIn(
      file.path,
      "--limit and --min-failing are for Breakpoint's problems, but this file holds SWE-bench or SWE-smith tasks. Leave out these flags.",
    );
  const instances = readInstances(file);
  const set = new SetToImport(stage.workspace, file, instances, options);
  return {
    set,
    repoNames: instances.flatMap(({ repo }) => [repo, repo.split('/').at(-1) as string]),
    async run(failures) {
      const { importTasks } = await import('../tasks/import-tasks.js');
      return importTasks(stage, set, instances, { repos, mayClone: options.clone ?? true }, failures);
    },
  };
}

export function importProblems(options: Options): Promise<ImportProblemsResult> {
  return runStage(options, async (stage) => {
    const { files } = options;
    if (files.length === 0) throw new InputError('Name a file of problems to import.');
    const repos = new RepoMap(options);
    const plans = new Map<string, ImportPlan>();
    for (const path of new Set(files)) {
      const plan = await withInput(path, options, (file) => {
        if (holdsBreakpointProblems(file)) return planBreakpoint(stage, file, options, repos);
        if (holdsInstances(file)) return planTasks(stage, file, options, repos);
        throw faultIn(
          path,
          `it holds neither Breakpoint's problems (with repo, fpath and function_name) nor instances (with instance_id and patch), as JSON, JSON Lines or Parquet. For results, use "breakpoint import results".`,
        );
      });
      if ([...plans.values()].some(({ set }) => set.name === plan.set.name))
        throw faultIn(
          path,
          `two files would make the set "${plan.set.name}". Import them one by one, each with its own --set.`,
        );
      plans.set(path, plan);
    }
    repos.checkAgainst([...plans.values()].flatMap(({ repoNames }) => repoNames));
    const result: ImportProblemsResult = { files: [], failures: [] };
    for (const [file, { set, run }] of plans) {
      const failures: RepoFailure[] = [];
      result.files.push({ file, set_name: set.name, ...(await run(failures)) });
      result.failures.push(...failures);
    }
    return result;
  });
}
