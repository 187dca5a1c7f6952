// Writes the dataset card, a page that says where an exported dataset came from and which licences apply.
import { groupBy } from '../core/collections.js';
import { fenced, toMarkdown } from '../core/markdown.js';
import { packageVersion } from '../core/package.js';
import { counted } from '../core/wording.js';
import { licenceOf } from '../repos/licence.js';
import type { Stored } from '../schema/subjects.js';
import { listRecords } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { reposOf, type SetProblem } from './set-problems.js';

const table = (title: string, heads: string[], rows: string[][]): string =>
  toMarkdown({
    title,
    columns: heads.map((head) => ({ head, isNumeric: head === 'Problems' })),
    rows,
    notes: [],
  });

function repoRows(problems: SetProblem[]): string[][] {
  return reposOf(problems).map(({ repo, name, tree, origin, environment }) => {
    const { declared, files } = licenceOf(tree);
    const licence = [
      declared ?? (files.length ? null : 'None stated'),
      files.length && `see ${files.join(', ')}`,
    ];
    return [
      name,
      (origin ?? 'A local folder') + (repo.commit ? ` at ${repo.commit}` : ''),
      repo.snapshot.slice(0, 12),
      environment.python_version,
      licence.filter(Boolean).join(': '),
      String(problems.filter((one) => one.name === name).length),
    ];
  });
}

function methodRows(workspace: Workspace, problems: SetProblem[]): string[][] {
  const datasets = listRecords(workspace, 'dataset').sort((a, b) => a.revision - b.revision);
  const recipes = new Map(
    datasets.flatMap((dataset) => dataset.entries.map(({ problem_id }) => [problem_id, dataset] as const)),
  );
  const kinds = groupBy(problems, ({ problem }) => {
    const recipe = recipes.get(problem.id);
    return JSON.stringify([
      problem.method,
      String(problem.targets.length),
      JSON.stringify({ min_failing: recipe?.min_failing, ...recipe?.settings, base_url: undefined }),
    ]);
  });
  return [...kinds].map(([kind, own]) => [...(JSON.parse(kind) as string[]), String(own.length)]);
}

export function datasetCard(
  workspace: Workspace,
  set: Stored<'set'>,
  problems: SetProblem[],
  files: { data: string; repos: string },
): string {
  const repos = repoRows(problems);
  return `---
pretty_name: ${JSON.stringify(set.name)}
license: other
license_name: per-repository
tags: [code, program-repair]
configs:
  - config_name: default
    data_files:
      - split: train
        path: ${JSON.stringify(files.data)}
---

# Code-repair problems

${counted(problems.length, 'problem')} from ${counted(repos.length, 'Python repository', 'Python repositories')}, made by breakpoint-workbench ${packageVersion()}.
A fresh run of the whole test suite confirmed each one.

\`${files.repos}/\` has a copy of the original code, and \`patch\` adds the bug to that code. A repair must pass the tests in
\`FAIL_TO_PASS\` and \`PASS_TO_PASS\`. An agent should not see the tests in \`HELD_OUT\`. To make the agent's copy,
also apply \`hide_patch\` if it is not empty, and delete \`hidden_files\`. \`requirements\` lists the package
versions that the tests ran with. No container image was built. \`image_name\` is a name that you can use if you build one.

## Repositories and licences

The patches and copies are under their repository's licence, given here as the repository declares it.

${table('Repositories', ['Repository', 'Source', 'Snapshot', 'Python', 'Licence', 'Problems'], repos)}
## Provenance

Selected on ${set.created_at.slice(0, 10)} with seed ${set.seed}, by this query and these settings:

${fenced(set.sql.trim(), 'sql')}

${fenced(JSON.stringify(set.selection), 'json')}

${table('How the problems were made', ['Method', 'Corruptions', 'Settings', 'Problems'], methodRows(workspace, problems))}`;
}
