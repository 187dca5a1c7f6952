// The memory of `eval` with 64 attempts in flight against a slow scripted server. Arguments: APIs.
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../../src/core/package.js';
import { startScriptedServer } from '../../../tests/support/scripted-server.js';
import { describeMachine, printTable } from '../engine/setup.js';
import { watch } from '../engine/watch.js';
import { nextCall } from './scripted-work.js';
import { prepareSet, rowsIn, SET } from './setup.js';

const IN_FLIGHT = 64;
const REPLY_MS = 2000;

export async function run(args: string[]): Promise<void> {
  describeMachine();
  const workspace = await prepareSet('in-flight');
  const rows = [];
  for (const api of args.length ? args : ['chat', 'responses', 'messages']) {
    const requests = { now: 0, most: 0 };
    const server = await startScriptedServer(async (request) => {
      requests.most = Math.max(requests.most, ++requests.now);
      await sleep(REPLY_MS);
      requests.now--;
      return nextCall(request);
    });
    const agent = `${api === 'messages' ? 'anthropic' : 'openai'}:scripted`;
    const flags = `--api ${api} --run ${api} --samples ${IN_FLIGHT / 8} --concurrency ${IN_FLIGHT} --budgets 8/2`;
    const command = [
      'eval',
      SET,
      '--agent',
      agent,
      '--base-url',
      server.baseUrl,
      '--workspace',
      workspace.root,
    ];
    const { seconds, peakMb } = await watch(process.execPath, [
      packagePath('dist/cli/main.js'),
      ...command,
      ...flags.split(' '),
    ]).finally(server.close);
    const [made] = await rowsIn<object>(
      workspace,
      `SELECT count(solved) AS graded, sum(turns)::INT AS turns, sum(submissions)::INT AS submissions FROM results WHERE run = '${api}'`,
    );
    rows.push({
      api,
      most_requests_at_once: requests.most,
      ...made,
      seconds,
      peak_mb_with_pytest: Math.round(peakMb),
    });
  }
  printTable(rows);
}
