// The fast path's failing set beside that of a fresh run of the whole suite, for every function.
// The fresh runs take most of an hour on one core, so they are kept, and a stopped benchmark resumes.
// Arguments: the packages. NAME=N takes a seeded sample of N of its functions.
import { readRows } from '../../../src/db/read.js';
import { corrupt, screen, select } from '../../../src/index.js';
import { checkNone, forgetScreening, preparePackages, printTable } from './setup.js';

const AGREEMENT = `
  SELECT coalesce(repo, 'all') AS repo, count(*) AS functions, count(*) FILTER (fast_path_agreed) AS agreed, avg(fast_path_agreed::INT) AS share
  FROM screenings WHERE fast_path_agreed IS NOT NULL GROUP BY ROLLUP (repo) ORDER BY functions`;

const DIFFERENCES = `
  SELECT s.repo, f.qualname, s.route, x.screened_outcome AS fast, x.outcome AS fresh,
    len(list_filter(x.failing, test -> NOT list_contains(x.screened_failing, test))) AS missed,
    len(list_filter(x.screened_failing, test -> NOT list_contains(x.failing, test))) AS extra,
    len(x.failing) AS failing
  FROM screenings s JOIN functions f USING (function_id) JOIN stored.removals x USING (function_id)
  WHERE NOT fast_path_agreed ORDER BY 1, 2`;

export async function run(args: string[]): Promise<void> {
  const sizes = new Map(args.map((arg) => arg.split('=') as [string, string | undefined]));
  const { workspace, repos } = await preparePackages('exactness', [...sizes.keys()]);
  const options = { workspace: workspace.root };
  for (const repo of repos) {
    const size = sizes.get(repo);
    const set = size ? `${repo}-${size}` : repo;
    await select({
      ...options,
      set,
      sql: 'FROM functions WHERE repo = $repo',
      params: { repo },
      maxPerRepo: size ? Number(size) : undefined,
    });
    checkNone((await corrupt({ ...options, set, minFailing: 1, screen: false })).failures);
  }
  forgetScreening(workspace);
  checkNone((await screen({ ...options, repos })).failures);
  printTable(await readRows(workspace, AGREEMENT));
  const differences = await readRows<object>(workspace, DIFFERENCES);
  if (differences.length) printTable(differences);
}
