// Exports problems in the format that Breakpoint reads.
import { join, parse, posix } from 'node:path';
import { InputError } from '../core/errors.js';
import type { Value } from '../core/table.js';
import { counted, someNames } from '../core/wording.js';
import { readRows } from '../db/read.js';
import { SCORE_NAMES } from '../difficulty/prior.js';
import { hidesTests } from '../grading/shown.js';
import { gradedTests } from '../pytest/suite.js';
import { decodeSource } from '../python/encoding.js';
import { readFunction } from '../python/functions.js';
import { minorOf } from '../repos/environment/interpreter.js';
import {
  BREAKPOINT_CENTRALITIES,
  BREAKPOINT_SIZES,
  USUAL_TEST_COMMAND,
} from '../schema/breakpoint-import.js';
import type { Target } from '../schema/fields.js';
import type { Problem } from '../schema/subjects.js';
import { writeAtomically } from '../store/atomic.js';
import { folderName, prepareOutput, reposFolders } from '../store/outputs.js';
import { breakpointName } from './breakpoint-names.js';
import type { Exporter } from './format.js';
import { asJson, writeFolder } from './layout.js';
import {
  featuresOf,
  idsAt,
  notesOnRepos,
  problemsOfSet,
  type SetProblem,
  writeRepos,
} from './set-problems.js';

const STATS = `SELECT m.repo_id, any_value(f.files_count) AS files_count, any_value(n.functions_count) AS functions_count,
    any_value(f.total_lines) AS total_lines, any_value(f.avg_lines_per_file) AS avg_lines_per_file,
    any_value(n.avg_lines_per_func) AS avg_lines_per_func
  FROM stored.set_problems m
  JOIN (SELECT analysis_id, count(*) AS files_count, sum(line_count) AS total_lines, avg(line_count) AS avg_lines_per_file FROM stored.files GROUP BY 1) f USING (analysis_id)
  JOIN (SELECT analysis_id, count(*) AS functions_count, avg(line_count) AS avg_lines_per_func FROM stored.functions GROUP BY 1) n USING (analysis_id)
  WHERE set_name = $set GROUP BY 1`;

function repoOf({ repo, name, origin, environment }: SetProblem, folder: string, stats?: object): object {
  const { test_command, python, variables: _variables, ...settings } = repo.settings;
  const [only, other] = repo.code_paths;
  return {
    name,
    path: join(folder, folderName(name)),
    code_path:
      other !== undefined ? '' : only?.endsWith('.py') ? posix.dirname(only).replace(/^\.$/, '') : only,
    url: origin ?? '',
    commit: repo.commit ?? '',
    test_command: test_command ?? USUAL_TEST_COMMAND,
    stats,
    workbench: {
      code_paths: repo.given_code_paths,
      // The path of an interpreter would mean nothing on another machine.
      python: python?.includes('/') ? minorOf(environment.python_version) : python,
      ...settings,
    },
  };
}

async function problemOf(one: SetProblem, name: string, repo: object): Promise<object> {
  const { problem, baseline, tree, row } = one;
  const target = problem.targets[0] as Target;
  const figures = (names: readonly string[]): Record<string, Value> =>
    Object.fromEntries(names.map((name) => [name, row[name] ?? null]));
  const code =
    problem.method === 'remove'
      ? null
      : await readFunction(tree.withEdits(problem.edits).read(target.path), target);
  return {
    repo,
    fpath: target.path,
    function_name: name,
    test_info: {
      success: false,
      failed: problem.failing.length,
      passed: gradedTests(baseline).length - problem.failing.length,
      deselected: 0,
      had_execution_error: problem.outcome !== 'completed',
      error_message: '',
      failures_info: problem.failures.map(({ test, message }) => `${test}\n${message}`),
      failed_tests: idsAt(baseline, problem.failing).map((id) => [
        id.split('::')[0],
        id.split('::').slice(1).join('.'),
      ]),
    },
    complexity_info: { ...figures(BREAKPOINT_SIZES), centrality: figures(BREAKPOINT_CENTRALITIES) },
    corruption: code === null ? null : { code, score: 0 },
    workbench: {
      problem_id: problem.id,
      qualname: target.qualname,
      ordinal: target.ordinal,
      features: featuresOf(one),
      scores: figures(SCORE_NAMES),
      own_columns: one.own.filter((column) => row[column.name] !== null),
    },
  };
}

/** Breakpoint's own code replaces one body with `pass`, and grades with every test. */
const canExpress = ({ targets, dropped = [], placeholder = 'pass', unfair = [] }: Problem): boolean =>
  targets.length === 1 &&
  dropped.length === 0 &&
  placeholder === 'pass' &&
  unfair.every(({ is_graded }) => is_graded);

const LIMITS =
  'cannot delete helpers, replace a body with anything but "pass", or leave tests out of the grade';

export const exportBreakpointProblems: Exporter = async (request) => {
  const all = await problemsOfSet(request);
  const expressible = all.filter(({ problem }) => canExpress(problem));
  const names = new Map<SetProblem, string>();
  for (const one of expressible) {
    const target = one.problem.targets[0] as Target;
    const name = await breakpointName(decodeSource(one.tree.read(target.path)), target);
    if (name !== undefined) names.set(one, name);
  }
  const singles = [...names.keys()];
  const unnamed = expressible.filter((one) => !names.has(one)).map(({ row }) => String(row.qualname));
  const whyUnnamed = `Breakpoint's loader would find another definition with the same name, as it finds a property's getter in place of its setter: ${someNames(unnamed, 5)}`;
  if (singles.length === 0 && unnamed.length > 0)
    throw new InputError(
      `Breakpoint's format can hold no problem of "${request.set}". ${whyUnnamed}. Use --format bundle.`,
    );
  if (singles.length === 0)
    throw new InputError(
      `Breakpoint's format allows only one function per problem. It also ${LIMITS}. So it can hold no problem of "${request.set}". Use --format bundle, swe-smith or harbor.`,
    );
  const path = prepareOutput(request.out);
  const folder = join(parse(path).dir, reposFolders(parse(path).name)[0]);
  const rows = await readRows<{ repo_id: string }>(request.stage.workspace, STATS, { set: request.set });
  const stats = new Map(rows.map(({ repo_id, ...own }) => [repo_id, own]));
  const problems: object[] = [];
  for (const [one, name] of names)
    problems.push(await problemOf(one, name, repoOf(one, folder, stats.get(one.repo.id))));
  await writeFolder(folder, (draft) => writeRepos(draft, singles));
  writeAtomically(path, asJson(problems));
  const several = all.filter(({ problem }) => problem.targets.length > 1).length;
  const hiding = singles.filter(({ problem }) => hidesTests(problem)).length;
  const reverts = singles.filter(({ problem }) => problem.method === 'revert').length;
  return {
    paths: [path, folder],
    problems: singles.length,
    notes: [
      ...notesOnRepos(request.stage.workspace, singles),
      unnamed.length > 0 &&
        `The export leaves out ${counted(unnamed.length, 'problem')}, because ${whyUnnamed}.`,
      all.length > expressible.length + several &&
        `The export leaves out ${counted(all.length - expressible.length - several, 'problem')}, because this format ${LIMITS}.`,
      several > 0 &&
        `The export leaves out ${counted(several, 'problem')} with several corruptions, because this format allows only one function per problem.`,
      hiding > 0 &&
        `This format cannot hide tests, so an agent can see the held-out tests of ${counted(hiding, 'problem')}.`,
      reverts > 0 &&
        `This format cannot hide release notes, which may give away the answer to ${counted(reverts, 'problem')} made with --method revert.`,
    ].filter((note) => note !== false),
  };
};
