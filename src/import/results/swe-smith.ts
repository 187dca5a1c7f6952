// SWE-smith's report.json: the one for a whole run, and the one in the folder of each instance.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import { checked, hasKeys, onlyEntry, optional, wholeNumber } from '../files/fields.js';
import { foldersOf, type InputFile } from '../files/input-file.js';
import { pathsIn } from './folders.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import { agentFromPath } from './names.js';

const ids = z.array(z.string().min(1));
const ofRun = z.object({ ids_resolved: ids, ids_unresolved: ids, total: optional(wholeNumber) });
const ofInstance = z.object({ resolved: z.boolean().default(false), timed_out: optional(z.boolean()) });

type Verdicts = { verdicts: Map<string, Pick<ReadAttempt, 'solved'> & { error?: string }>; unlisted: number };

function readRun({ path, entries }: InputFile): Verdicts {
  const { ids_resolved, ids_unresolved, total } = checked(path, onlyEntry(path, entries), ofRun);
  const verdicts: Verdicts['verdicts'] = new Map(ids_resolved.map((id) => [id, { solved: true }]));
  for (const id of ids_unresolved) {
    if (verdicts.get(id)?.solved)
      throw faultIn(path, `${id} is resolved, and is also in "ids_unresolved". Take it out of one list.`);
    verdicts.set(id, { solved: false });
  }
  // If a patch does not apply or a container fails, the instance is in neither list. It leaves a folder with a log.
  const unlisted = Math.max(0, (total ?? 0) - verdicts.size);
  const ungraded = (unlisted ? pathsIn(dirname(path)) : [])
    .filter(
      (folder) => existsSync(join(folder, 'run_instance.log')) && !existsSync(join(folder, 'report.json')),
    )
    .map((folder) => basename(folder))
    .filter((id) => !verdicts.has(id));
  if (ungraded.length > unlisted) return { verdicts, unlisted };
  for (const id of ungraded) verdicts.set(id, { solved: null, error: 'The harness gave no report' });
  return { verdicts, unlisted: unlisted - ungraded.length };
}

function readInstance(file: InputFile): Verdicts {
  const { resolved } = checked(file.path, onlyEntry(file.path, file.entries), ofInstance);
  return { verdicts: new Map([[foldersOf(file)[0] as string, { solved: resolved }]]), unlisted: 0 };
}

const isOfRun = ({ entries }: InputFile): boolean => hasKeys(entries[0], 'ids_resolved');
const isOfInstance = ({ stem, entries: [first, second] }: InputFile): boolean =>
  stem === 'report' &&
  !second &&
  !hasKeys(first, 'instance_id') &&
  (hasKeys(first, 'patch_exists', 'resolved') || hasKeys(first, 'timed_out', 'timeout'));

export const sweSmith: ResultFormat = {
  detect: (file) => isOfRun(file) || isOfInstance(file),
  read(file, options) {
    const { verdicts, unlisted } = isOfRun(file) ? readRun(file) : readInstance(file);
    const named = agentFromPath(file, [...verdicts.keys()]);
    const agent = options.agent ?? named;
    const attempts = [...verdicts].map(([problem_id, verdict]) => ({
      ...verdict,
      agent,
      problem_id,
      line: 1,
    }));
    const notes = [
      attempts.some(({ solved }) => solved === null) &&
        'SWE-smith counts its errors as unresolved. To count them the same way, pass --errors fail to "breakpoint stats".',
      unlisted > 0 &&
        `The report does not name ${counted(unlisted, 'prediction')} that it could not grade. SWE-smith counts such a prediction as unresolved, so its rate is lower than ours.`,
    ].filter((note) => note !== false);
    return {
      format: 'SWE-smith report',
      setName: named,
      isReport: true,
      attempts,
      notAttempted: unlisted,
      notes,
    };
  },
};
