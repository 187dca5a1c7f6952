// `import problems`. Every file is read and checked before any is stored.
import { checkChoice, checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { SandboxOptions } from '../../pipeline/executors.js';
import { type RepoFailure, runStage, type Stage, type StageOptions } from '../../pipeline/stage.js';
import { problemSourcesIn } from '../files/export-folders.js';
import { faultIn } from '../files/fault.js';
import { type EncodingOptions, type InputFile, withInput } from '../files/input-file.js';
import type { Grid } from '../tables/grid.js';
import type { DecimalMark } from '../tables/numbers.js';
import { gridOfRecords, readExtraColumns, storeExtraColumns } from '../tasks/extra-columns.js';
import { identityOf, idOf, isInstance, readInstances } from '../tasks/instances.js';
import { delimitedTasks, recordsOf } from '../tasks/task-table.js';
import { readBreakpointProblems, type TheirProblem } from './breakpoint-file.js';
import { holdsBreakpointProblems, holdsInstances } from './detect.js';
import { type ImportedSet, SetToImport } from './imported-set.js';
import { RepoMap, type RepoMapOptions } from './repo-map.js';
import { namesOf } from './their-repo.js';

export interface ImportProblemsOptions extends StageOptions, SandboxOptions, RepoMapOptions, EncodingOptions {
  /** Files, or folders that `export` wrote. */
  files: string[];
  /** The set's name, if only one file is imported. Default: the file's name, or the set's name in a bundle. */
  set?: string | undefined;
  /** For Breakpoint's problems: the minimum number of tests that a problem must fail on this machine. Default 1. */
  minFailing?: number | undefined;
  /** For Breakpoint's problems: import only this many valid problems, chosen in a seeded random order. */
  limit?: number | undefined;
  /** For tasks: if false, take the code from the package index and never clone a commit from GitHub. */
  clone?: boolean | undefined;
  /** For tasks: measure only what is in the file, and fetch no code. */
  patchOnly?: boolean | undefined;
  /** For tasks in a CSV file: the decimal mark of its other columns. Default: detected from their numbers. */
  decimal?: DecimalMark | undefined;
  /** For a bundle: the variables that its tests may have, among those that its author passed to them. */
  env?: string[] | undefined;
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
  sets: string[];
  repoNames: string[];
  run(failures: RepoFailure[]): Promise<Omit<ImportedProblems, 'file'>[]>;
}

const NO_PROBLEMS = `it holds neither Breakpoint's problems (with repo, fpath and function_name) nor instances (with instance_id and patch, and no verdict). For results, use "breakpoint import results".`;

type Options = ImportProblemsOptions & Variation;

function varied(
  path: string,
  problems: TheirProblem[],
  { functionName, asRemovals }: Variation,
): TheirProblem[] {
  const named = problems.filter(({ givenName }) => givenName === (functionName ?? givenName));
  if (named.length === 0) throw faultIn(path, `no problem in it has the function_name "${functionName}".`);
  return asRemovals
    ? named.map((one) => ({
        ...one,
        ...(one.code !== null && { code: null, exportedId: null, frozen: {}, own: [] }),
      }))
    : named;
}

function planBreakpoint(stage: Stage, file: InputFile, options: Options, repos: RepoMap): ImportPlan {
  if (options.patchOnly)
    throw faultIn(
      file.path,
      "--patch-only is for SWE-bench or SWE-smith tasks, but this file holds Breakpoint's problems, which need their repositories. Leave out this flag.",
    );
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
    sets: [set.name],
    repoNames: problems.flatMap(({ repo }) => namesOf(repo)),
    async run(failures) {
      const { importBreakpoint } = await import('./import-breakpoint.js');
      const where = { path: file.path, set, repos };
      const imported = await importBreakpoint(
        stage,
        problems,
        { ...choice, sandbox: options.sandbox },
        where,
        failures,
      );
      return [{ set_name: set.name, ...imported }];
    },
  };
}

/** `table` is given for a CSV file. */
function planTasks(
  stage: Stage,
  file: InputFile,
  options: Options,
  repos: RepoMap,
  table?: Grid,
): ImportPlan {
  if (options.limit !== undefined || options.minFailing !== undefined)
    throw faultIn(
      file.path,
      "--limit and --min-failing are for Breakpoint's problems, but this file holds SWE-bench or SWE-smith tasks. Leave out these flags.",
    );
  const { path } = file;
  const entries = table ? recordsOf(table) : file.entries;
  if (entries.length === 0) throw faultIn(path, 'it has no rows.');
  if (!isInstance(entries[0])) throw faultIn(path, NO_PROBLEMS);
  const instances = readInstances({ path, entries });
  const extra = readExtraColumns(table ?? gridOfRecords(file), entries.map(idOf), options.decimal);
  const set = new SetToImport(stage.workspace, file, instances.map(identityOf), options);
  return {
    sets: [set.name],
    repoNames: instances.flatMap(({ repo }) => [repo, repo.split('/').at(-1) as string]),
    async run(failures) {
      const { importTasks } = await import('../tasks/import-tasks.js');
      const code = { repos, mayClone: options.clone ?? true, isPatchOnly: options.patchOnly ?? false };
      const imported = await importTasks(stage, set, instances, code, failures);
      return [
        {
          set_name: set.name,
          ...imported,
          notes: [...imported.notes, ...(await storeExtraColumns(stage, extra))],
        },
      ];
    },
  };
}

async function planFolder(stage: Stage, path: string, options: Options): Promise<ImportPlan> {
  const { limit, minFailing, patchOnly, from, repos = {} } = options;
  if ((limit ?? minFailing ?? from ?? Object.keys(repos)[0]) !== undefined || patchOnly)
    throw faultIn(
      path,
      'a bundle is imported whole, with its own code. Leave out --limit, --min-failing, --patch-only, --repo and --from. To use a part of it, run "select" afterwards.',
    );
  const { planBundle } = await import('../bundle/import-bundle.js');
  return { ...(await planBundle(stage, path, options)), repoNames: [] };
}

function planFile(stage: Stage, path: string, options: Options, repos: RepoMap): Promise<ImportPlan> {
  return withInput(path, options, (file) => {
    if (file.kind === 'zip')
      throw faultIn(path, 'it is a zip archive. Unpack it, and name the folder or file that it holds.');
    if (options.env?.length) throw faultIn(path, '--env applies only to a bundle. Leave it out.');
    if (holdsBreakpointProblems(file)) return planBreakpoint(stage, file, options, repos);
    const table = delimitedTasks(file);
    if (table || holdsInstances(file)) return planTasks(stage, file, options, repos, table);
    throw faultIn(path, NO_PROBLEMS);
  });
}

export function importProblems(options: Options): Promise<ImportProblemsResult> {
  return runStage(options, async (stage) => {
    const { files } = options;
    if (files.length === 0) throw new InputError('Name a file of problems to import.');
    if (options.decimal !== undefined) checkChoice(options.decimal, '--decimal', ['.', ',']);
    if (options.patchOnly && (options.from !== undefined || Object.keys(options.repos ?? {}).length > 0))
      throw new InputError(
        '--patch-only reads no code, so it cannot be used with --repo or --from. Leave out one of them.',
      );
    const repos = new RepoMap(options);
    const plans = new Map<string, ImportPlan>();
    for (const { path, isBundle } of files.flatMap((given) =>
      problemSourcesIn(given, options.patchOnly ?? false),
    )) {
      if (plans.has(path)) continue;
      const plan = await (isBundle
        ? planFolder(stage, path, options)
        : planFile(stage, path, options, repos));
      const twice = [...plans.values()].flatMap(({ sets }) => sets).find((name) => plan.sets.includes(name));
      if (twice !== undefined)
        throw faultIn(
          path,
          `two files would make the set "${twice}". Import them one by one, each with its own --set.`,
        );
      plans.set(path, plan);
    }
    repos.checkAgainst([...plans.values()].flatMap(({ repoNames }) => repoNames));
    const result: ImportProblemsResult = { files: [], failures: [] };
    for (const [file, { run }] of plans) {
      const failures: RepoFailure[] = [];
      for (const imported of await run(failures)) result.files.push({ file, ...imported });
      result.failures.push(...failures);
    }
    return result;
  });
}
