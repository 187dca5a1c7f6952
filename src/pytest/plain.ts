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

/** Each difference in words, or what pytest said if it ran no test. */
async function differences(host: Host, tree: Tree, baseline: Baseline): Promise<string[] | string> {
  const session = await runSession(host, tree, {
    command: baseline.command,
    plugin: 'plain',
    // A baseline that was stored without full ids may have taken two tests for one. This run tells them apart.
    request: { kind: 'run', ...baselineFacts(baseline), has_full_ids: baseline.sessions > 1, messages: 0 },
    // Coverage and tracebacks are on, as the project has them.
    timeoutSeconds: 3 * timeoutFor(baseline),
  });
  const plain = readReport(session).tests;
  if (plain.size === 0)
    return session.ending === 'timeout' ? 'It did not end in time.' : lastLines(session.output, 4);
  const known = new Set(baseline.tests.map(({ id }) => id));
  // A test whose id changes from run to run has yet another id here.
  const unstable = new Set(
    baseline.tests.filter((test) => test.status === 'unstable_id').map(({ id }) => id.split('[')[0]),
  );
  return [
    ...baseline.tests.flatMap(({ id, status }) => {
      const [ours, theirs = 'is missing'] = [OUTCOMES[status], plain.get(id)?.outcome];
      return ours === undefined || ours === theirs
        ? []
        : `${id} ${ours} in the baseline, and ${theirs} there`;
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
  // A project may shuffle its tests, so only a difference that comes twice counts.
  const again = new Set(first.length > 0 ? await differences(host, tree, baseline) : []);
  const found = first.filter((difference) => again.has(difference));
  if (found.length === 0)
    return { passed: true, detail: `Plain pytest agrees on ${counted(baseline.tests.length, 'test')}.` };
  return {
    passed: false,
    detail:
      `Plain pytest disagrees on ${counted(found.length, 'test')}: ${found.slice(0, EXAMPLES).join('; ')}. ` +
      `To measure the baseline again, with other options if it needs them: ${addAgain(host.repo, `--baseline-runs ${baseline.runs + 1}`)}`,
  };
}
