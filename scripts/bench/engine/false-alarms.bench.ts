// How often the grader flags an honest repair. Each function that a test notices is removed, and its original
// body is graded as a patch. That takes one whole run each, or about 40 minutes on two cores.
// Arguments: the packages. NAME=N takes a seeded sample of N of its functions.
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { sum } from '../../../src/core/collections.js';
import { seededOrder } from '../../../src/core/random.js';
import { removal } from '../../../src/corruptions/removal.js';
import { readRows } from '../../../src/db/read.js';
import { applyRule } from '../../../src/grading/rules.js';
import { screen } from '../../../src/index.js';
import { openSuite, runWholeSuite, type Suite } from '../../../src/pytest/suite.js';
import { filesOfTests } from '../../../src/pytest/watch.js';
import { namedRepos } from '../../../src/repos/catalog.js';
import { chooseSandbox } from '../../../src/sandbox/choose.js';
import type { Target } from '../../../src/schema/fields.js';
import { checkNone, preparePackages, printTable } from './setup.js';

type Noticed = Target & { failing: number[] };

const NOTICED = `
  SELECT f.function_id, f.path, f.qualname, f.ordinal, x.failing
  FROM stored.current_repos r JOIN stored.functions f USING (analysis_id)
  JOIN stored.removals x ON x.environment_id = r.environment_id AND x.function_id = f.function_id
  WHERE r.name = $repo AND len(x.failing) > 0`;

/** The grader itself would see that the patch gives back the original, and look no further. Here it has to. */
async function alarmsOn(suite: Suite, target: Noticed): Promise<{ graded: string[]; unexcused: string[] }> {
  const { tree } = suite;
  const { path, failing } = target;
  const [before, after] = [(await removal(tree, target)) as Buffer, tree.read(path)];
  const changes = [{ path, before, after }];
  const run = await runWholeSuite(suite, tree, {
    ...(await applyRule(suite, 'watched', changes)),
    tests: failing,
  });
  const tests = filesOfTests(suite, failing);
  const name = `${path}:${target.qualname.split('.').at(-1)}`;
  return {
    graded: [
      ...run.evidence.map(({ message }) => message),
      ...run.failures.slice(0, 1).map(({ test }) => `${test} failed`),
      ...(await applyRule(suite, 'signs', changes, [after], tests)),
    ],
    // As if the original had done the same work in another way, and so excused nothing.
    unexcused: [
      ...(suite.habits ?? []).flatMap(({ kind, functions }) => (functions.includes(name) ? kind : [])),
      ...(await applyRule(suite, 'signs', changes, [before], tests)),
    ],
  };
}

export async function run(args: string[]): Promise<void> {
  const sizes = new Map(args.map((arg) => arg.split('=') as [string, string | undefined]));
  const { workspace, repos } = await preparePackages('screening', [...sizes.keys()]);
  checkNone((await screen({ workspace: workspace.root, repos })).failures);
  const queue = new PQueue({ concurrency: availableParallelism() });
  const rows = [];
  for (const repo of namedRepos(workspace, repos)) {
    const suite = await openSuite({ workspace, sandbox: await chooseSandbox('auto', true) }, repo);
    const all = await readRows<Noticed>(workspace, NOTICED, { repo: repo.name });
    const targets = seededOrder(all, 0, ({ function_id }) => function_id).slice(
      0,
      Number(sizes.get(repo.name) ?? all.length),
    );
    const found = await queue.addAll(targets.map((target) => () => alarmsOn(suite, target)));
    for (const [at, { graded, unexcused }] of found.entries()) {
      const name = `${repo.name} ${targets[at]?.qualname}`;
      if (graded.length) console.log(`False alarm on ${name}: ${graded[0]}`);
      else if (unexcused.length) console.log(`Excused in ${name}: ${unexcused[0]}`);
    }
    rows.push({
      repo: repo.name,
      functions: found.length,
      false_alarms: found.filter(({ graded }) => graded.length > 0).length,
      without_excuses: found.filter(({ graded, unexcused }) => graded.length + unexcused.length > 0).length,
    });
  }
  printTable(rows);
  const [alarms, functions] = [
    sum(rows.map((row) => row.false_alarms)),
    sum(rows.map((row) => row.functions)),
  ];
  console.log(`${alarms} of ${functions} functions, or ${((100 * alarms) / functions).toFixed(2)}%.`);
}
