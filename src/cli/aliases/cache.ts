// Breakpoint's `cache` and `cacheall`. Each runs add, select, corrupt and export.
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
  numberFlag('--num_workers <n>', 'How many jobs to run at the same time. Default: the number of cores.'),
  new Option(
    '--hard',
    "Use Breakpoint's hard filter: at least 2 failing tests, at least 20 lines of code, and a " +
      'degree of at least 4.',
  ),
  sandboxFlag(),
];

export const cacheCommand = defineCommand<
  CacheFlags & { repo_path: string; code_path?: string; num_functions?: number }
>({
  usage: 'cache',
  summary: 'Make removals from one repository',
  description: [
    "Make a file of removals from one repository, with the flags of Breakpoint's `cache` command. This " +
      'runs `add`, `select`, `corrupt` and `export`, and leaves a set in the workspace.',
    "A function must pass Breakpoint's default filter: at least 5 failing tests, at least 5 lines of " +
      'code, and a degree of at least 1 in the call graph.',
  ],
  page: 'reference/from-breakpoint.md',
  flags: [
    new Option('--repo_path <dir>', 'Required. The folder of the repository.').makeOptionMandatory(),
    new Option(
      '--code_path <path>',
      'The folder or file in the repository that holds the source code. Default: detected from the ' +
        'layout.',
    ),
    numberFlag(
      '--num_functions <n>',
      'How many problems to make. Default: one for each function that passes the filter.',
    ),
    new Option('--dump_file <file>', 'Required. The file to write the problems to.'),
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
      required(flags.dump_file, '--dump_file FILE to name the file that the problems are written to'),
    ),
});

export const cacheAllCommand = defineCommand<
  CacheFlags & { repos_dir: string; output_json?: string; functions_per_repo?: number }
>({
  usage: 'cacheall',
  summary: 'Make removals from many repositories',
  description: [
    "Make one file of removals from a folder of repositories, with the flags of Breakpoint's `cacheall` " +
      'command. This does the same as `cache` for each repository, and uses the same filter.',
  ],
  page: 'reference/from-breakpoint.md',
  flags: [
    new Option(
      '--repos_dir <dir>',
      'Required. A folder that has a subfolder for each repository.',
    ).makeOptionMandatory(),
    numberFlag(
      '--functions_per_repo <n>',
      'How many problems to make from each repository. Default: one for each function that passes the ' +
        'filter.',
    ),
    new Option(
      '--output_json <file>',
      'Required. The file to write the problems to. An existing file is replaced.',
    ),
    ...sharedFlags(),
  ],
  examples: ['cacheall --repos_dir ~/repos --functions_per_repo 20 --output_json p.json'],
  run: (_args, flags) =>
    cache(
      flags,
      { each: flags.repos_dir },
      flags.functions_per_repo,
      required(
        flags.output_json ?? flags.dump_file,
        '--output_json FILE to name the file that the problems are written to',
      ),
    ),
});
