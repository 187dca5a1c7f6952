// Imports the submitted code, without any test.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { RULES_FOLDER } from '../grading/rules.js';
import { parseArguments } from '../models/model.js';
import { runSession } from '../pytest/session.js';
import { timeoutFor } from '../pytest/suite.js';
import { moduleNames } from '../repos/layout.js';
import type { Tree } from '../repos/tree.js';
import type { Attempt } from './attempt.js';

const SCRIPT = 'import_modules.py';
const SHOWN_FAULTS = 3;
const reportSchema = z.record(z.string(), z.string());

/** The error of each module that cannot be imported. */
async function faultsIn({ shown }: Attempt, tree: Tree, modules: string[]): Promise<Record<string, string>> {
  const { output, ending } = await shown.compute(() =>
    runSession(shown, tree, {
      command: `python "$BREAKPOINT_SCRATCH/io/${SCRIPT}" "$BREAKPOINT_SCRATCH/io/modules.json"`,
      request: { kind: 'run', tests: [], messages: 0 },
      files: [
        [SCRIPT, readFileSync(join(RULES_FOLDER, SCRIPT))],
        ['modules.json', Buffer.from(JSON.stringify(modules))],
      ],
      timeoutSeconds: timeoutFor(shown.baseline),
    }),
  );
  const [, json = ''] = /^import faults: (.*)$/m.exec(output) ?? [];
  const cause = ending === 'timeout' ? 'did not end within its time limit' : 'ended the process';
  return (
    reportSchema.safeParse(parseArguments(json)).data ??
    Object.fromEntries(modules.map((name) => [name, `Importing this module or one after it ${cause}.`]))
  );
}

/**
 * Checks the modules that the problem or the agent changed. A module is left out if it cannot be imported by itself in
 * the original code either, for example because it needs settings that the tests make.
 */
export async function importFaults(attempt: Attempt): Promise<{ module: string; message: string }[]> {
  const { shown, suite, problem, submitted, corrupted } = attempt;
  const changed = new Set([...problem.edits.map(({ path }) => path), ...submitted.changesSince(corrupted)]);
  const modules = Object.entries(moduleNames(shown.repo, shown.environment.aliases)).flatMap(
    ([name, path]) => (changed.has(path) && !name.endsWith('__main__') ? name : []),
  );
  const faults = await faultsIn(attempt, submitted, modules);
  if (Object.keys(faults).length === 0) return [];
  const usual = await faultsIn(attempt, suite.tree, modules);
  const own = Object.entries(faults).filter(([module]) => !Object.hasOwn(usual, module));
  // One error also fails every module that imports its module, so we report each cause once.
  const causeOf = (message: string): string => message.split('\n').slice(-3).join();
  return own
    .filter(([, message], at) => own.findIndex(([, other]) => causeOf(other) === causeOf(message)) === at)
    .slice(0, SHOWN_FAULTS)
    .map(([module, message]) => ({ module, message }));
}
