// `verify` runs the checks oracle and noop on every problem. It reads no stored attempt or grade, and stores none.
import PQueue from 'p-queue';
import { groupBy } from '../../core/collections.js';
import { causeOf } from '../../core/errors.js';
import { startTask } from '../../core/progress.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { permittedPart } from '../../grading/permitted.js';
import { gradedSuite, shownSuite } from '../../grading/shown.js';
import { gradedTests, openSuite, runWholeSuite, type Suite, type SuiteResult } from '../../pytest/suite.js';
import { chooseSandbox } from '../../sandbox/choose.js';
import type { Problem } from '../../schema/subjects.js';
import { whileWorking } from '../../store/lock.js';
import { readRecord } from '../../store/records.js';
import type { Notice } from '../../study/notices.js';
import type { SandboxOptions } from '../executors.js';
import { problemSets } from '../select/sets.js';
import { runStage, type StageOptions } from '../stage.js';

export interface VerifyOptions extends StageOptions, SandboxOptions {
  /** A set, or the name that was given to `select --split`. */
  set: string;
}

export interface BrokenProblem {
  problem_id: string;
  repo: string;
  qualname: string;
  /** `oracle_fails`, `noop_solves`, `flaky` if a second try held, or `cannot_run`. */
  reason: 'oracle_fails' | 'noop_solves' | 'flaky' | 'cannot_run';
  detail: string;
}

export interface VerifyResult {
  set: string;
  problems: number;
  /** The number of problems that oracle solves and noop does not. */
  held: number;
  broken: BrokenProblem[];
  /** The ids of problems that hold, but whose failing tests are not those that were stored. */
  changed: string[];
  notices?: Notice[];
}

type Row = Pick<BrokenProblem, 'problem_id' | 'repo' | 'qualname'> & { repo_id: string };
type Finding = Pick<BrokenProblem, 'reason' | 'detail'> | 'held' | 'changed';

function failureIn({ baseline }: Suite, { failing, failures, outcome }: SuiteResult): string {
  const [first] = failures;
  const lines = (first?.message ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const message = (lines.find((line) => line.startsWith('E ')) ?? lines.at(-1))
    ?.replace(/^E\s+/, '')
    .slice(0, 200);
  const test = first?.test ?? baseline.tests[failing[0] ?? 0]?.id;
  return `The original code fails ${counted(failing.length, 'graded test')}${outcome === 'completed' ? '' : ` (${outcome})`}, such as ${test}${message ? `: ${message}` : ', which did not run'}`;
}

async function check(suite: Suite, problem: Problem): Promise<Finding> {
  const graded = gradedSuite(suite, problem);
  const corrupted = suite.tree.withEdits(problem.edits);
  // The original code goes through the same rule of scope as in the mode that `eval` chooses by default.
  const shown = shownSuite(suite, problem);
  const answer = problem.edits.reduce((tree, { path }) => tree.with(path, suite.tree.read(path)), shown.tree);
  const permitted = await permittedPart(shown, problem.method === 'remove' ? problem.targets : [], answer);
  const repaired = permitted.tree
    .changesSince(shown.tree)
    .reduce((tree, path) => tree.with(path, permitted.tree.read(path)), corrupted);
  const oracle = await runWholeSuite(graded, repaired);
  if (oracle.failing.length > 0) return { reason: 'oracle_fails', detail: failureIn(graded, oracle) };
  const { failing } = await runWholeSuite(graded, corrupted);
  if (failing.length === 0)
    return { reason: 'noop_solves', detail: 'Every graded test passes without a repair.' };
  const counts = new Set(gradedTests(graded.baseline));
  return failing.join() === problem.failing.filter((position) => counts.has(position)).join()
    ? 'held'
    : 'changed';
}

async function findingOn(suite: Suite, problem: Problem): Promise<Finding> {
  const first = await check(suite, problem);
  if (typeof first === 'string' || typeof (await check(suite, problem)) !== 'string') return first;
  return { reason: 'flaky', detail: `It held on the second try, but not on the first. ${first.detail}` };
}

export function verify(options: VerifyOptions): Promise<VerifyResult> {
  return runStage(options, async (stage) => {
    const { workspace, signal } = stage;
    const sets = (await problemSets(workspace, options.set)).map(({ name }) => name);
    const rows = await readRows<Row>(
      workspace,
      `SELECT DISTINCT problem_id, repo, qualname, m.repo_id FROM problems p JOIN stored.set_problems m USING (set_name, problem_id)
       WHERE list_contains(string_split($sets, chr(10)), set_name) ORDER BY repo, qualname, problem_id`,
      { sets: sets.join('\n') },
    );
    const sandbox = await chooseSandbox(options.sandbox, false);
    const advance = startTask(stage.onEvent, 'verifying problems', rows.length);
    const cores = new PQueue({ concurrency: stage.jobs });
    const findings = new Map<Row, Finding>();
    const verifyRepo = async ([repo_id, own]: [string, Row[]]): Promise<void> => {
      const opened = cores.add(async () => {
        const suite = await openSuite({ workspace, sandbox, signal }, readRecord(workspace, 'repo', repo_id));
        suite.tree.verify();
        return suite;
      });
      const verifyOne = async (row: Row): Promise<void> => {
        try {
          const suite = await opened;
          const finding = await cores.add(() => {
            signal.throwIfAborted();
            return findingOn(suite, readRecord(workspace, 'candidate', row.problem_id));
          });
          findings.set(row, finding);
        } catch (error) {
          findings.set(row, { reason: 'cannot_run', detail: causeOf(error) });
        }
        advance();
      };
      await Promise.all(own.map(verifyOne));
    };
    await whileWorking(
      workspace,
      () => Promise.all([...groupBy(rows, ({ repo_id }) => repo_id)].map(verifyRepo)),
      signal,
    );
    signal.throwIfAborted();
    const broken = rows.flatMap((row) => {
      const finding = findings.get(row) as Finding;
      return typeof finding === 'string'
        ? []
        : { problem_id: row.problem_id, repo: row.repo, qualname: row.qualname, ...finding };
    });
    const changed = rows.filter((row) => findings.get(row) === 'changed').map(({ problem_id }) => problem_id);
    const message = `Other tests fail now than when ${counted(changed.length, 'problem')} ${changed.length === 1 ? 'was' : 'were'} made, such as ${changed[0]}. That does not change a verdict, but it can change a partial score.`;
    return {
      set: options.set,
      problems: rows.length,
      held: rows.length - broken.length,
      broken,
      changed,
      notices: changed.length > 0 ? [{ kind: 'flaky', message }] : [],
    };
  });
}
