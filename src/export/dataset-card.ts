// Writes the dataset card, a page that says where an exported dataset came from and which licences apply.
import { tally } from '../core/collections.js';
import { compareText } from '../core/hash.js';
import { fenced, toMarkdown } from '../core/markdown.js';
import { packageVersion } from '../core/package.js';
import { counted } from '../core/wording.js';
import { licenceOf } from '../repos/licence.js';
import { publicOrigin } from '../repos/origin.js';
import { treeOf } from '../repos/snapshot.js';
import type { Repo, Stored } from '../schema/subjects.js';
import type { Workspace } from '../store/workspace.js';
import { reposOf, type SetProblem } from './set-problems.js';

/** The file of each split. */
export type DataFiles = Record<string, string>;

export interface Card {
  title: string;
  sets: Stored<'set'>[];
  problems: SetProblem[];
  /** Repositories whose code is included although they gave no problem. */
  idle?: Repo[];
  /** The tables that `datasets` can load, by name. */
  configs: Record<string, DataFiles>;
  /** The folder of the original code. */
  repos: string;
  /** How to run the problems, if the export can be run. */
  usage?: string;
  ending?: string;
}

const table = (title: string, heads: string[], rows: string[][]): string =>
  toMarkdown({
    title,
    columns: heads.map((head) => ({ head, isNumeric: head === 'Problems' })),
    rows,
    notes: [],
  });

function repoRow(workspace: Workspace, repo: Repo, name: string, python: string, problems: number): string[] {
  const { declared, files } = licenceOf(treeOf(workspace, repo));
  const licence = [
    declared ?? (files.length ? null : 'None stated'),
    files.length && `see ${files.join(', ')}`,
  ];
  return [
    name,
    (publicOrigin(repo) ?? 'A local folder') + (repo.commit ? ` at ${repo.commit}` : ''),
    repo.snapshot.slice(0, 12),
    python,
    licence.filter(Boolean).join(': '),
    String(problems),
  ];
}

function methodRows(problems: SetProblem[]): string[][] {
  const kinds = problems.map(({ problem, madeWith }) =>
    JSON.stringify([problem.method, String(problem.targets.length), madeWith ?? 'Not recorded']),
  );
  return Object.entries(tally(kinds.sort(compareText))).map(([kind, count]) => [
    ...(JSON.parse(kind) as string[]),
    String(count),
  ]);
}

function configLines([name, files]: [string, DataFiles]): string {
  const splits = Object.entries(files).map(
    ([split, path]) => `      - split: ${split}\n        path: ${JSON.stringify(path)}\n`,
  );
  return `  - config_name: ${name}\n    data_files:\n${splits.join('')}`;
}

const selectionOf = ({ name, created_at, seed, sql, selection }: Stored<'set'>): string =>
  `The set ${JSON.stringify(name)} was selected on ${created_at.slice(0, 10)} with seed ${seed}, by this query and these settings:

${fenced(sql.trim(), 'sql')}

${fenced(JSON.stringify(selection), 'json')}
`;

/** `sets` are the names as the shell needs them. */
export function commandsToRun(sets: string[]): string {
  const commands = [
    'breakpoint import problems FOLDER',
    ...sets.map((set) => `breakpoint verify ${set}`),
    `breakpoint eval ${sets.at(-1)} --agent openai:MODEL`,
    `breakpoint stats --set ${sets.at(-1)}`,
  ];
  return `Install breakpoint-workbench, and run these commands with the path of this folder in place of FOLDER. \`verify\` installs
the pinned packages, and checks each problem on your machine.

${fenced(commands.join('\n'), 'sh')}
`;
}

export function datasetCard(workspace: Workspace, card: Card): string {
  const { title, sets, problems, idle = [], configs, usage, ending = '' } = card;
  const sizes = tally(problems.map(({ name }) => name));
  const repos = reposOf(problems).map(({ repo, name, environment }) =>
    repoRow(workspace, repo, name, environment.python_version, sizes[name] ?? 0),
  );
  const rows = [...repos, ...idle.map((repo) => repoRow(workspace, repo, repo.name, '', 0))];
  return `---
pretty_name: ${JSON.stringify(title)}
license: other
license_name: per-repository
tags: [code, program-repair]
configs:
${Object.entries(configs).map(configLines).join('')}---

# Code-repair problems

${counted(problems.length, 'problem')} from ${counted(repos.length, 'Python repository', 'Python repositories')}, made by breakpoint-workbench ${packageVersion()}.
A fresh run of the whole test suite confirmed each one.

\`${card.repos}/\` has a copy of the original code, and \`patch\` adds the bug to that code. A repair must pass the tests in
\`FAIL_TO_PASS\` and \`PASS_TO_PASS\`. An agent should not see the tests in \`HELD_OUT\`. To make the agent's copy,
also apply \`hide_patch\` if it is not empty, and delete \`hidden_files\`. \`requirements\` lists the package
versions that the tests ran with. No container image was built. \`image_name\` is a name that you can use if you build one.
${usage ? `\n## How to run it\n\n${usage}` : ''}
## Repositories and licences

The patches and copies are under their repository's licence, given here as the repository declares it.

${table('Repositories', ['Repository', 'Source', 'Snapshot', 'Python', 'Licence', 'Problems'], rows)}
## Provenance

${sets.map(selectionOf).join('\n')}
${table('How the problems were made', ['Method', 'Corruptions', 'Settings', 'Problems'], methodRows(problems))}${ending}`;
}
