// What the benchmarks that start from an empty workspace share.
import { existsSync } from 'node:fs';
import { withScratchFolder } from '../../../src/core/scratch.js';
import { describeMachine } from '../engine/setup.js';

/** The arguments are the share of the full size, and a folder in which the workspace is kept. */
export async function inEmptyWorkspace(
  [size = '1', kept]: string[],
  measure: (workspace: string, scale: number) => Promise<void>,
): Promise<void> {
  const scale = Number(size);
  if (!(scale > 0 && scale <= 1)) throw new Error(`The size must be above 0 and at most 1, not ${size}.`);
  if (kept && existsSync(kept))
    throw new Error(`${kept} exists, and its stored work would not be timed. Name a new folder.`);
  describeMachine();
  await (kept ? measure(kept, scale) : withScratchFolder((workspace) => measure(workspace, scale)));
}
