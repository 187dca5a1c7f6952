import { writeAtomically } from '../store/atomic.js';
import { prepareOutput, writeUnnamed } from '../store/outputs.js';
import { notify, type Stage } from './stage.js';

export interface FileToSave {
  /** What the user gave to --out. */
  out: string | undefined;
  /** The default path, relative to the workspace's folder. */
  usual: string;
  /** The files that the command has read. */
  inputs?: (string | undefined)[];
}

/** Saves a report or a figure, and returns its path. */
export function saveFile(
  stage: Stage,
  { out, usual, inputs }: FileToSave,
  content: Uint8Array | string,
): string {
  if (out !== undefined) {
    const path = prepareOutput(out, inputs);
    writeAtomically(path, content);
    return path;
  }
  stage.workspace.create();
  const { path, notes } = writeUnnamed(stage.workspace, stage.workspace.path(usual), content);
  for (const note of notes) notify(stage, note);
  return path;
}
