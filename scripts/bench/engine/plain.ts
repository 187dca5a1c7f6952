// The plain method: copy the repository, remove one body, and run the whole suite with pytest's own flags.
import { cpSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { sum } from '../../../src/core/collections.js';
import { seededOrder } from '../../../src/core/random.js';
import { withScratchFolder } from '../../../src/core/scratch.js';
import { removal } from '../../../src/corruptions/removal.js';
import { readRows } from '../../../src/db/read.js';
import { type Suite, timeoutFor } from '../../../src/pytest/suite.js';
import { type ProcessResult, runProcess } from '../../../src/sandbox/process.js';
import type { Target } from '../../../src/schema/fields.js';

const SAMPLE = 16;

function plainEnvironment({ repo, environment }: Suite, folder: string): Record<string, string> {
  return {
    PATH: [join(environment.venv, 'bin'), '/usr/bin', '/bin'].join(delimiter),
    PYTHONPATH: repo.import_roots.map((root) => join(folder, root)).join(delimiter),
    LANG: 'C.UTF-8',
  };
}

export function writeCheckout(suite: Suite, folder: string): void {
  suite.tree.writeTo(folder);
  cpSync(suite.environment.generated, folder, { recursive: true });
}

function pytest(suite: Suite, folder: string, flags: string[]): Promise<ProcessResult> {
  const options = {
    cwd: folder,
    env: plainEnvironment(suite, folder),
    timeoutSeconds: 10 * timeoutFor(suite.baseline),
  };
  return runProcess([join(suite.environment.venv, 'bin', 'python'), '-m', 'pytest', ...flags], options);
}

/**
 * Mean seconds for each list of flags, over a seeded sample. Two choices favour the plain method: it copies
 * warm bytecode, and removals that never finish are left out of its sample, though our side pays for them.
 */
export async function plainSeconds(suite: Suite, flagLists: string[][]): Promise<number[]> {
  const targets = await readRows<Target>(
    suite.workspace,
    `SELECT function_id, path, qualname, ordinal FROM functions JOIN screenings s USING (function_id)
     WHERE s.repo = $repo AND outcome NOT IN ('timeout', 'unchanged', 'invalid')`,
    { repo: suite.repo.name },
  );
  const sample = seededOrder(targets, 0, (target) => target.function_id).slice(0, SAMPLE);
  return withScratchFolder(async (checkout) => {
    writeCheckout(suite, checkout);
    await pytest(suite, checkout, []);
    const times = flagLists.map((): number[] => []);
    for (const target of sample) {
      const content = await removal(suite.tree, target);
      for (const [at, flags] of flagLists.entries()) {
        const started = performance.now();
        const { exitCode, output } = await withScratchFolder((copy) => {
          cpSync(checkout, copy, { recursive: true, preserveTimestamps: true });
          writeFileSync(join(copy, target.path), content);
          return pytest(suite, copy, flags);
        });
        if (exitCode === null)
          throw new Error(`The plain run without ${target.qualname} did not finish:\n${output.slice(-500)}`);
        times[at]?.push((performance.now() - started) / 1000);
      }
    }
    return times.map((seconds) => sum(seconds) / seconds.length);
  });
}
