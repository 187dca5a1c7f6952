// Breakpoint's `cache` and `cacheall`: add, select, corrupt and export in one.
import { Option } from 'commander';
import { type AddOptions, add, type CorruptOptions, corrupt, exportSet, select } from '../../index.js';
import { defineCommand, type Output, stageOf } from '../command.js';
import { describeExport } from '../commands/export.js';
import { describeProblems } from '../corrupt-text.js';
import { numberFlag, sandboxFlag } from '../flags.js';
import { countOf, required, setNameFor } from './shared.js';

const FILTERS = {
  usual: { minFailing: 5, where: 'code_line_count >= 5 AND degree >= 1' },
  hard: { minFailing: 2, where: 'code_line_count >= 20 AND degree >= 4' },
};

type CacheFlags = Pick<CorruptOptions, 'sandbox'> & {
  num_workers?: number;
  hard?: boolean;
  dump_file?: string;
};

async function cache(
  flags: CacheFlags & AddOptions,
  sources: AddOptions,
  count: number | undefined,
  out: string,
): Promise<Output> {
  const stage = stageOf({ ...flags, jobs: flags.num_workers });
  const { repos, failures } = await add({ ...stage, ...sources });
  if (repos.length === 0) return { data: { failures }, text: () => '', failures };
  const { minFailing, where } = FILTERS[flags.hard ? 'hard' : 'usual'];
  const maxPerRepo = countOf(count);
  const set = setNameFor(out, [
    repos.map(({ repo, snapshot, code_paths }) => [repo, snapshot, code_paths]),
    where,
    maxPerRepo,
  ]);
  const sql = `FROM functions WHERE ${where} AND repo IN (SELECT unnest(from_json($repos, '["VARCHAR"]')))`;
  const params = { repos: JSON.stringify(repos.map(({ repo }) => repo)) };
  await select({ ...stage, set, sql, params, maxPerRepo });
  const made = await corrupt({ ...stage, sandbox: flags.sandbox, set, minFailing });
  const exported =
    made.problems > 0 ? await exportSet({ ...stage, set, format: 'breakpoint', out }) : undefined;
  return {
    data: { ...made, ...exported },
    text: () => describeProblems(made) + (exported ? describeExport(exported) : ''),
    failures: [...failures, ...made.failures],
    problem:
      exported || made.failures.length
        ? undefined
        : `No function passes Breakpoint's filter, so ${out} was not written.`,
  };
}

const sharedFlags = (): Option[] => [
  numberFlag('--num_workers <n>', 'as --jobs'),
  new Option('--hard', "Breakpoint's hard filter: 2 failing tests, 20 lines and degree 4"),
  sandboxFlag(),
];

export const cacheCommand = defineCommand<
  CacheFlags & { repo_path: string; code_path?: string; num_functions?: number }
>({
  usage: 'cache',
  summary: "make a file of removals from one repository, as Breakpoint's command does",
  flags: [
    new Option('--repo_path <dir>', 'the repository').makeOptionMandatory(),
    new Option('--code_path <path>', 'its source (default: detected)'),
    numberFlag('--num_functions <n>', 'problems to make (default: all that pass the filter)'),
    new Option('--dump_file <file>', 'where they go'),
    ...sharedFlags(),
  ],
  examples: [
    'cache --repo_path ~/repos/mongomock --code_path mongomock --num_functions 15 --dump_file p.json',
  ],
  run: (_args, flags) =>
    cache(
      flags,
      {
        sources: [flags.repo_path],
        codePath: flags.code_path ? [flags.code_path.replace(/^\/+/, '')] : undefined,
      },
      flags.num_functions,
      required(flags.dump_file, '--dump_file FILE, where the problems go'),
    ),
});

export const cacheAllCommand = defineCommand<
  CacheFlags & { repos_dir: string; output_json?: string; functions_per_repo?: number }
>({
  usage: 'cacheall',
  summary: 'the same for a folder of repositories',
  flags: [
    new Option('--repos_dir <dir>', 'the folder').makeOptionMandatory(),
    numberFlag('--functions_per_repo <n>', 'problems from each (default: all that pass the filter)'),
    new Option('--output_json <file>', 'where they go'),
    ...sharedFlags(),
  ],
  examples: ['cacheall --repos_dir ~/repos --functions_per_repo 20 --output_json p.json'],
  run: (_args, flags) =>
    cache(
      flags,
      { each: flags.repos_dir },
      flags.functions_per_repo,
      required(flags.output_json ?? flags.dump_file, '--output_json FILE, where the problems go'),
    ),
});
