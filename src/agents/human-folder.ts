// The folder in which a person works.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { InputError, messageOf } from '../core/errors.js';
import { counted } from '../core/wording.js';
import { minorOf } from '../repos/environment/interpreter.js';
import type { Tree } from '../repos/tree.js';
import { idSchema, sandbox } from '../schema/fields.js';
import { draftPath } from '../store/atomic.js';
import type { Attempt } from './attempt.js';
import { writeBrief } from './brief.js';
import { fill, LONG_WORK_PROMPTS } from './prompts.js';
import { WorkFolder } from './shell/work-folder.js';

const README = 'HUMAN_EVAL_README.md';
const MARKER = '.breakpoint-attempt.json';

/** The marker only identifies the attempt. The budget and the start time are stored in the workspace. */
const markerSchema = z.object({
  attempt_id: idSchema,
  workspace: z.string(),
  sandbox,
  grade_runs: z.int().positive(),
});
export type Marker = z.infer<typeof markerSchema>;

function howToWork({ config, traits, hasUnseenTests, shown }: Attempt): string {
  const runs = counted(config.test_budget ?? 0, 'test run');
  if (traits.length > 0) {
    const end = LONG_WORK_PROMPTS.humanEnd[hasUnseenTests ? 'unseen_tests' : 'region'];
    return fill(LONG_WORK_PROMPTS.human, {
      runs,
      end,
      python: minorOf(shown.environment.interpreter.version),
    });
  }
  return `Edit the files in this folder, and run these commands from it:

    breakpoint human test      # runs the tests on your edits
    breakpoint human submit    # runs them, and ends your attempt

Your budget is ${runs}, and each command spends one. The attempt also ends
when the tests pass or the budget is spent. Your last run is the one that counts. Do not run the tests in another way,
or look for the original code. Your time is recorded from the moment this folder was made.`;
}

export async function writeReadme(attempt: Attempt): Promise<string> {
  return `# Repair ${attempt.shown.repo.name}\n\n${await writeBrief(attempt, howToWork(attempt))}\n`;
}

/** If the folder already exists, it may contain someone's work, so that work is not overwritten. */
export async function writeFolder(folder: string, attempt: Attempt, marker: Marker): Promise<void> {
  if (existsSync(folder)) {
    if (existsSync(join(folder, MARKER)) && findMarker(folder).attempt_id === marker.attempt_id) {
      writeFileSync(join(folder, MARKER), JSON.stringify(marker));
      return;
    }
    throw new InputError(
      `${folder} already exists, and does not belong to this attempt. Choose another folder with --out.`,
    );
  }
  const readme = await writeReadme(attempt);
  const draft = draftPath(folder);
  try {
    mkdirSync(draft, { recursive: true });
  } catch (error) {
    throw new InputError(`Cannot make ${folder}: ${messageOf(error)}. Choose another place with --out.`);
  }
  attempt.tree.writeTo(draft, { hideEdits: true });
  writeFileSync(join(draft, README), readme);
  writeFileSync(join(draft, MARKER), JSON.stringify(marker));
  renameSync(draft, folder);
}

/** Looks in `start` and the folders above it. */
export function findMarker(start: string): Marker & { folder: string } {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, MARKER))) {
      try {
        return { ...markerSchema.parse(JSON.parse(readFileSync(join(folder, MARKER), 'utf8'))), folder };
      } catch {
        throw new InputError(
          `${join(folder, MARKER)} is damaged. Rename the folder, run "breakpoint eval" again, and copy your edits into the new folder.`,
        );
      }
    }
    if (folder === dirname(folder)) {
      throw new InputError(
        `${resolve(start)} is not the folder of an attempt. Give the folder that "breakpoint eval SET --agent human" made.`,
      );
    }
  }
}

export const readFolder = (folder: string, given: Tree): Tree =>
  new WorkFolder(folder, given, new Set([README, MARKER])).read();
