import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { seededOrder } from '../../src/core/random.js';
import { startCli } from './cli.js';
import { newFolder, newPath } from './folders.js';
import { SHOP } from './shop.js';
import { findingsIn, mustRun, stepsOf } from './study.js';

/** The processes whose command line or folder names this path. */
export function processesIn(path: string): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      return (command + readFileSync(`/proc/${pid}/environ`, 'utf8')).includes(path) ? command : [];
    } catch {
      return [];
    }
  });
}

/** An unbroken study, and a function that makes it again with kill -9 at seeded moments of some of its steps. */
export async function unbrokenStudy() {
  const steps = Object.entries(stepsOf(newFolder(SHOP, 'shop')));
  const workspace = newPath();
  const durations = new Map<string, number>();
  for (const [name, args] of steps) {
    const started = performance.now();
    await mustRun(workspace, args);
    durations.set(name, performance.now() - started);
  }
  const findings = await findingsIn(workspace);
  return {
    workspace,
    findings,
    async survive(seed: number, kills: number): Promise<void> {
      const [broken, TMPDIR] = [newPath(), newFolder({}, 'tmp')];
      const killed = seededOrder([...durations.keys()], seed, String).slice(0, kills);
      const shares = seededOrder(
        Array.from({ length: 50 }, (_, at) => 0.15 + at / 65),
        seed,
        String,
      );
      for (const [at, [name, args]] of steps.entries()) {
        if (killed.includes(name)) {
          const { child, finished } = startCli(broken, args, { TMPDIR });
          await Promise.race([finished, sleep(shares[at] * durations.get(name))]);
          child.kill('SIGKILL');
          await finished;
        }
        await mustRun(broken, args, { TMPDIR });
      }
      expect(await findingsIn(broken)).toEqual(findings);
      expect(processesIn(TMPDIR)).toEqual([]);
    },
  };
}
