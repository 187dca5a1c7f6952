import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { seededOrder } from '../../src/core/random.js';
import { listInbox } from '../../src/store/inbox.js';
import { withLock } from '../../src/store/lock.js';
import { Workspace } from '../../src/store/workspace.js';
import { startCli } from './cli.js';
import { copyWorkspace } from './fixtures.js';
import { newFolder, newPath } from './folders.js';
import { SHOP } from './shop.js';
import { findingsIn, mustRun, stepsOf, until } from './study.js';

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

const filesIn = (workspace: string, ...folders: string[]): number =>
  folders
    .map((name) => join(workspace, name))
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile() && !entry.name.startsWith('.')).length;

const recordsIn = (workspace: string): number => filesIn(workspace, 'records', 'inbox');

/** Kills a command once it has stored this share of its records, and checks that it had begun and had not finished. */
async function killInTheMiddle(
  workspace: string,
  args: string[],
  records: number,
  share: number,
  env: object,
) {
  const store = new Workspace(workspace);
  const before = recordsIn(workspace);
  const killAfter = async (count: number): Promise<void> => {
    // Two jobs that run side by side can store their records at the same moment, with no time for a kill between them.
    const { child, finished } = startCli(
      workspace,
      args[0] === 'corrupt' ? [...args, '--jobs', '1'] : args,
      env,
    );
    await until(() => child.exitCode !== null || recordsIn(workspace) >= before + count);
    await sleep(100 * share);
    child.kill('SIGKILL');
    expect([(await finished).stdout, child.signalCode], args[0]).toEqual(['', 'SIGKILL']);
  };
  store.create();
  // A command with one record is too quick to hit. While we hold this lock, it cannot put the record into the index.
  if (records === 1) await withLock(store, 'sync', () => killAfter(1));
  // The last record follows the one before it at once.
  else await killAfter(Math.max(1, Math.min(Math.ceil(share * records), records - 2)));
  const stored = recordsIn(workspace) - before;
  expect(stored, args[0]).toBeGreaterThan(0);
  expect(records === 1 ? listInbox(store).length : records - stored, args[0]).toBeGreaterThan(0);
}

/** An unbroken study, and a function that makes it again with kill -9 at seeded moments of some of its steps. */
export async function unbrokenStudy() {
  const steps = Object.entries(stepsOf(newFolder(SHOP, 'shop')));
  const workspace = newPath();
  const [recordsOf, stateBefore] = [new Map<string, number>(), new Map<string, string>()];
  for (const [name, args] of steps) {
    if (existsSync(workspace)) stateBefore.set(name, copyWorkspace(workspace, newPath()));
    const before = recordsIn(workspace);
    await mustRun(workspace, args);
    recordsOf.set(name, recordsIn(workspace) - before);
  }
  const findings = await findingsIn(workspace);
  return {
    workspace,
    findings,
    /** The steps before `first` are taken from the unbroken study. */
    async survive(seed: number, kills: number, first = 'add'): Promise<void> {
      const [broken, TMPDIR] = [newPath(), newFolder({}, 'tmp')];
      if (stateBefore.has(first)) copyWorkspace(stateBefore.get(first), broken);
      const rest = steps.slice(steps.findIndex(([name]) => name === first));
      const killed = seededOrder(rest, seed, ([name]) => name).slice(0, kills);
      const shares = seededOrder(
        Array.from({ length: 50 }, (_, at) => 0.05 + at / 100),
        seed,
        String,
      );
      for (const [at, step] of rest.entries()) {
        const [name, args] = step;
        if (killed.includes(step))
          await killInTheMiddle(broken, args, recordsOf.get(name), shares[at], { TMPDIR });
        await mustRun(broken, args, { TMPDIR });
      }
      expect(await findingsIn(broken)).toEqual(findings);
      expect(processesIn(TMPDIR)).toEqual([]);
    },
  };
}
