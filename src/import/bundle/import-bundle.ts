// Imports a bundle. This runs none of its code.
import { join } from 'node:path';
import { checkName } from '../../core/checks.js';
import { InputError, messageOf } from '../../core/errors.js';
import { withScratchFolder } from '../../core/scratch.js';
import { checkedNames } from '../../core/secrets.js';
import { counted, shellWord } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import type { Stage } from '../../pipeline/stage.js';
import { minorOf } from '../../repos/environment/interpreter.js';
import { whileWorking, withLock } from '../../store/lock.js';
import { Workspace } from '../../store/workspace.js';
import { faultIn } from '../files/fault.js';
import type { ImportedSet } from '../problems/imported-set.js';
import { checkRecords } from './check-records.js';
import { type Bundle, readBundle } from './read-bundle.js';
import { planRestoration, type RestoreChoice, restore } from './restore.js';

export interface BundlePlan {
  sets: string[];
  run(): Promise<(ImportedSet & { set_name: string })[]>;
}

/** With --set NAME, the two sides of a split become NAME-train and NAME-test. */
function namesOf({ manifest, folder }: Bundle, given: string | undefined): Map<string, string> {
  const own = Object.keys(manifest.sets);
  const nameOf = (name: string): string =>
    given === undefined
      ? name
      : checkName(own.length > 1 ? `${given}-${name.split('-').at(-1)}` : given, 'set');
  const names = new Map(own.map((name) => [name, nameOf(name)]));
  if (own.length === 0 || new Set(names.values()).size < own.length)
    throw faultIn(folder, 'this bundle does not hold one set, or the two sides of a split.');
  return names;
}

type Size = { set_name: string; problems: number; attempts: number };

async function sizesIn(workspace: Workspace): Promise<Map<string, Size>> {
  const rows = await readRows<Size>(
    workspace,
    `SELECT set_name, count(*) AS problems, (SELECT count(DISTINCT attempt_id) FROM set_attempts a WHERE a.set_name = p.set_name) AS attempts
     FROM problems p GROUP BY set_name`,
  );
  return new Map(rows.map((row) => [row.set_name, row]));
}

/** A record that the index cannot load would make the whole workspace unusable. So we first try an empty workspace. */
function tryOut(bundle: Bundle, choice: RestoreChoice): Promise<void> {
  return withScratchFolder(async (folder) => {
    const trial = new Workspace(join(folder, 'workspace'));
    try {
      await restore(trial, bundle, await planRestoration(trial, bundle, choice));
      const sizes = await sizesIn(trial);
      await readRows(trial, 'SELECT count(extra::JSON) FROM stored.imported_results');
      for (const [theirs, name] of choice.names)
        if (sizes.get(name)?.problems !== bundle.manifest.sets[theirs])
          throw new Error(`the set "${theirs}" does not have the problems that it lists`);
    } catch (error) {
      if (error instanceof InputError) throw error;
      throw faultIn(
        bundle.folder,
        `its records cannot be loaded: ${messageOf(error).split('\n')[0]}. If a later release made the bundle, upgrade breakpoint-workbench.`,
      );
    }
  });
}

export async function planBundle(
  { workspace, signal }: Stage,
  folder: string,
  options: { set?: string | undefined; env?: string[] | undefined },
): Promise<BundlePlan> {
  const bundle = readBundle(folder);
  checkRecords(bundle);
  const { manifest, records } = bundle;
  const choice = { names: namesOf(bundle, options.set), variables: checkedNames(options.env) };
  const stray = choice.variables.find(
    (name) => ![...records.repo.values()].some(({ settings }) => settings.variables?.includes(name)),
  );
  if (stray)
    throw faultIn(folder, `no repository in it asks for the variable ${stray}. Leave out --env ${stray}.`);
  await tryOut(bundle, choice);
  await planRestoration(workspace, bundle, choice);
  const store = async (): Promise<string[]> => {
    const restoration = await planRestoration(workspace, bundle, choice);
    signal.throwIfAborted();
    await restore(workspace, bundle, restoration);
    return restoration.notes;
  };
  return {
    sets: [...choice.names.values()],
    async run() {
      const before = await sizesIn(workspace);
      const notes = await whileWorking(
        workspace,
        () => withLock(workspace, 'import', () => withLock(workspace, 'names', store, signal), signal),
        signal,
      );
      const after = await sizesIn(workspace);
      const pythons = new Set(
        [...records.environment.values()].map(({ python_version }) => minorOf(python_version)),
      );
      return [...choice.names].map(([theirs, set_name], at) => {
        const { problems = 0, attempts = 0 } = after.get(set_name) ?? {};
        return {
          set_name,
          format: 'bundle',
          content_hash: manifest.content_hash,
          in_file: manifest.sets[theirs] as number,
          problems,
          added: problems - (before.get(set_name)?.problems ?? 0),
          rejected: [],
          notes: [
            ...(attempts > 0 ? [`It has the results of ${counted(attempts, 'attempt')}.`] : []),
            ...(at === 0 ? [...bundle.notes, ...notes] : []),
            `Its problems need Python ${[...pythons].sort().join(' and ')}. To check them on this machine, run: breakpoint verify ${shellWord(set_name)}`,
          ],
        };
      });
    },
  };
}
