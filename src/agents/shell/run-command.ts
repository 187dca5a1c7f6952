// Runs one attempt by an external agent. The agent reads the brief from a file, and we read back the tree that it
// changed.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BreakpointError, InputError } from '../../core/errors.js';
import { secretsIn, withoutSecrets, withoutWrittenSecrets } from '../../core/secrets.js';
import { lastLines } from '../../core/wording.js';
import type { Tree } from '../../repos/tree.js';
import { EXCESSES, type ProcessResult } from '../../sandbox/process.js';
import type { CommandSettings } from '../../schema/agent.js';
import type { Attempt } from '../attempt.js';
import { writeBrief } from '../brief.js';
import { outsideTurn, type StopReason } from '../episode.js';
import { argumentOf } from '../kinds/kind.js';
import { fill, PROMPTS } from '../prompts.js';
import type { ShellCommand } from './interface.js';
import { copiesToHide } from './mounted-copies.js';
import { resolveMounts } from './mounts.js';
import { allowedHosts, networkFlags } from './network.js';
import { neverStarted } from './never-started.js';
import { withShell } from './shell.js';
import { readUsage } from './usage-file.js';

/** The exit code EX_TEMPFAIL. The agent uses it to report that its model provider failed. */
const TRY_AGAIN = 75;
const KEPT_REQUESTS = { count: 100, length: 300 };

/**
 * Drops changed files that contain a key. Otherwise the key would be stored, and copied into the sandbox of the tests.
 */
function withoutKeys(attempt: Attempt, secrets: string[]): Tree {
  const { tree, corrupted } = attempt;
  const holdsKey = (from: Tree, path: string): boolean =>
    from.has(path) && secrets.some((secret) => from.read(path).includes(secret));
  return tree.changesSince(corrupted).reduce((clean, path) => {
    if (!holdsKey(tree, path) || holdsKey(corrupted, path)) return clean;
    attempt.notes.add(`dropped ${path}, which held a key`);
    return corrupted.has(path) ? clean.with(path, corrupted.read(path)) : clean.without(path);
  }, tree);
}

function networkFor(
  attempt: Attempt,
  settings: CommandSettings,
  secrets: string[],
  onAllowed: () => void,
): ShellCommand['network'] {
  const flags = networkFlags(settings);
  for (const flag of flags) attempt.flags.add(flag);
  attempt.hasNetwork ||= flags.length > 0;
  if (settings.network) return 'open';
  const hosts = allowedHosts(settings);
  const onRefused = (request: string): void => {
    if (attempt.refusedRequests.size < KEPT_REQUESTS.count)
      attempt.refusedRequests.add(withoutSecrets(request, secrets).slice(0, KEPT_REQUESTS.length));
  };
  return hosts && { hosts, python: attempt.shown.environment.interpreter.executable, onRefused, onAllowed };
}

export async function runCommand(attempt: Attempt): Promise<StopReason> {
  const { config, shown } = attempt;
  const settings = config.command as CommandSettings;
  const { time_limit, variables } = settings;
  const secrets = secretsIn(variables);
  const mounts = resolveMounts(settings.mounts);
  let hasConnected = false;
  const network = networkFor(attempt, settings, secrets, () => {
    hasConnected = true;
  });
  const hidden = await copiesToHide(attempt, Object.values(mounts));
  const command = withoutWrittenSecrets(shown.baseline.command);
  const brief = await writeBrief(attempt, fill(PROMPTS.inPlace, { command }));
  attempt.transcript.push({ role: 'user', text: brief });

  const { ending, exitCode, output } = await withShell(attempt, async ({ scratch, inside, run }) => {
    writeFileSync(join(scratch, 'task.md'), `${brief}\n`);
    const env = {
      ...Object.fromEntries(variables.map((name) => [name, process.env[name] ?? ''])),
      BREAKPOINT_TASK: join(inside, 'task.md'),
      BREAKPOINT_USAGE: join(inside, 'usage.json'),
    };
    const argv = ['/bin/sh', '-c', argumentOf(config.spec)];
    let finished: ProcessResult | undefined;
    try {
      const result = await run({ argv, env, mounts, hidden, network, timeoutSeconds: time_limit });
      finished = { ...result, output: withoutSecrets(result.output, secrets) };
      return finished;
    } catch (error) {
      // A tree that exceeds our size limits should fail only this attempt, and should not stop the other attempts.
      throw error instanceof InputError
        ? new BreakpointError(
            `Cannot read the files that the command left in its working copy: ${error.message}`,
          )
        : error;
    } finally {
      const { output = '', seconds = 0 } = finished ?? {};
      const usage = readUsage(attempt, join(scratch, 'usage.json'), secrets);
      attempt.transcript.push(outsideTurn(output, finished ? 'complete' : 'error', seconds, usage));
    }
  });

  if (ending !== 'exited' && ending !== 'timeout')
    attempt.notes.add(`The command was ended, because it ${EXCESSES[ending]}`);
  const tree = withoutKeys(attempt, secrets);
  await attempt.settle(tree);
  const hasFailed = ending !== 'timeout' && exitCode !== 0;
  if (hasFailed && exitCode === TRY_AGAIN)
    throw new BreakpointError(
      `The command ended with code ${TRY_AGAIN}, which means that it had a temporary failure and should be tried again.\n${lastLines(output)}`,
    );
  const touchedTests = [...attempt.flags].some((flag) => flag.startsWith('changed_'));
  const hasChanged = attempt.submitted.changesSince(attempt.corrupted).length > 0 || touchedTests;
  const isIdle = !hasChanged && !attempt.usage?.output_tokens;
  const onlyRefused = hasConnected ? [] : [...attempt.refusedRequests];
  const cause =
    ending === 'exited' &&
    neverStarted({ line: argumentOf(config.spec), exitCode, output, isIdle, onlyRefused });
  if (cause)
    throw new BreakpointError(
      `${cause} The command ended with code ${exitCode}, and its output began:\n${lastLines(output.trimStart().split('\n', 12).join('\n'))}`,
    );
  await attempt.submit(tree);
  return ending === 'timeout' ? 'time_limit' : hasFailed ? 'nonzero_exit' : 'finished';
}
