// Compares a baseline with a run of pytest under the project's own configuration.
import { counted, lastLines } from '../core/wording.js';
import { addAgain } from '../repos/add-again.js';
import type { Tree } from '../repos/tree.js';
import type { Baseline } from '../schema/subjects.js';
import type { Finding } from './repo-checks.js';
import { readReport } from './report.js';
import { type Host, runSession } from './session.js';
import { baselineFacts, timeoutFor } from './suite.js';

const OUTCOMES: Record<string, string> = { passing: 'passed', failing: 'failed', skipped: 'skipped' };
const EXAMPLES = 3;

/** Describes each difference. If pytest ran no test, returns one string that explains why. */
async function differences(host: Host, tree: Tree, baseline: Baseline): Promise<string[] | string> {
  const session = await runSession(host, tree, {
    command: baseline.command,
    plugin: 'plain',
    // A baseline without full ids may have counted two tests as one. This run uses full ids, so it shows both tests.
    request: { kind: 'run', ...baselineFacts(baseline), has_full_ids: baseline.sessions > 1, messages: 0 },
    // This run is slower, because coverage and tracebacks stay on if the project uses them.
    timeoutSeconds: 3 * timeoutFor(baseline),
  });
  const plain = readReport(session).tests;
  if (plain.size === 0)
    return session.ending === 'timeout' ? 'The run reached its time limit.' : lastLines(session.output, 4);
  const known = new Set(baseline.tests.map(({ id }) => id));
  // A test whose id changes from run to run has a new id in this run too.
  const unstable = new Set(
    baseline.tests.filter((test) => test.status === 'unstable_id').map(({ id }) => id.split('[')[0]),
  );
  return [
    ...baseline.tests.flatMap(({ id, status }) => {
      const [ours, theirs = 'is missing'] = [OUTCOMES[status], plain.get(id)?.outcome];
      return ours === undefined || ours === theirs
        ? []
        : `${id} ${ours} in the baseline, but ${theirs} in plain pytest`;
    }),
    ...[...plain.keys()].flatMap((id) =>
      known.has(id) || unstable.has(id.split('[')[0]) ? [] : `${id} is not in the baseline`,
    ),
  ];
}

export async function compareWithPlain(host: Host, tree: Tree, baseline: Baseline): Promise<Finding> {
  const first = await differences(host, tree, baseline);
  if (typeof first === 'string')
    return { passed: false, detail: `With the project's own options, pytest ran no test. ${first}` };
  // A project may shuffle its tests, so a difference counts only if it appears in two runs.
  const again = new Set(first.length > 0 ? await differences(host, tree, baseline) : []);
  const found = first.filter((difference) => again.has(difference));
  if (found.length === 0)
    return { passed: true, detail: `Plain pytest agrees on ${counted(baseline.tests.length, 'test')}.` };
  return {
    passed: false,
    detail:
      `Plain pytest disagrees on ${counted(found.length, 'test')}: ${found.slice(0, EXAMPLES).join('; ')}. ` +
      `To measure the baseline again, run this command with any other options that the repository needs: ${addAgain(host.repo, `--baseline-runs ${baseline.runs + 1}`)}`,
  };
}
