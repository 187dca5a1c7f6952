// Applies any number of edits to one tree.
import { groupBy } from '../core/collections.js';
import { hideCopies } from '../grading/copies/hide.js';
import { passesWithoutNotes } from '../grading/hidden-notes.js';
import type { Suite } from '../pytest/suite.js';
import { EditError } from '../python/functions.js';
import { listMutants } from '../python/mutate/mutants.js';
import type { Tree } from '../repos/tree.js';
import type { Bug } from '../schema/problem.js';
import { readBlob } from '../store/blobs.js';
import { readRecord } from '../store/records.js';
import type { Corruption } from './confirm.js';
import { labelsOf, UNLABELLED } from './describe.js';
import { merged } from './patches.js';
import type { Rejection } from './rejection.js';
import { removal } from './removal.js';
import type { ProblemEdit } from './request.js';
import { reverted } from './reverted.js';
import { withWrittenBug } from './written.js';

interface Applied extends Pick<Corruption, 'method' | 'targets' | 'bugs'> {
  files: { path: string; content: Buffer }[];
}

async function contentOf(
  tree: Tree,
  edit: Exclude<ProblemEdit, { by: 'problem' }>,
): Promise<[Buffer | 'invalid' | 'unchanged', Bug]> {
  if (edit.by === 'removal') return [await removal(tree, edit.target), UNLABELLED];
  const source = tree.read(edit.target.path);
  if (edit.by === 'revert') {
    const content = await reverted(source, edit.target, edit.version);
    return [typeof content === 'string' ? 'invalid' : content, UNLABELLED];
  }
  if (edit.by === 'mutant') {
    const mutant = (await listMutants(source, edit.target)).find(({ key }) => key === edit.key);
    return mutant
      ? [mutant.content(), { ...UNLABELLED, mutator: mutant.mutator, invariant: mutant.invariant }]
      : ['invalid', UNLABELLED];
  }
  try {
    const content = await withWrittenBug(source, edit.target, edit.writing);
    return [
      content.equals(source) ? 'unchanged' : content,
      { ...UNLABELLED, bug_name: edit.name, invariant: edit.invariant },
    ];
  } catch (error) {
    if (error instanceof EditError) return ['invalid', UNLABELLED];
    throw error;
  }
}

const METHODS = { removal: 'remove', mutant: 'mutate', revert: 'revert', writing: 'written' } as const;

async function applyOne(suite: Suite, edit: ProblemEdit): Promise<Applied | Rejection> {
  const { workspace } = suite;
  if (edit.by === 'problem') {
    // This candidate is the combined problem with all other parts repaired. If no test fails on it, this part has no
    // effect.
    const { method, targets, parts, edits, failing } = readRecord(workspace, 'candidate', edit.problem_id);
    if (failing.length === 0) return 'too_few_failing';
    const files = edits.map(({ path, content }) => ({ path, content: readBlob(workspace, content) }));
    return { method, targets, bugs: parts.map(labelsOf), files };
  }
  const [content, bug] = await contentOf(suite.tree, edit);
  if (typeof content === 'string') return content;
  return {
    method: METHODS[edit.by],
    targets: [edit.target],
    bugs: [bug],
    files: [{ path: edit.target.path, content }],
  };
}

export async function applyEdits(
  suite: Suite,
  edits: ProblemEdit[],
): Promise<Omit<Corruption, 'relation'> | Rejection> {
  const parts: Applied[] = [];
  for (const edit of edits) {
    const part = await applyOne(suite, edit);
    if (typeof part === 'string') return part;
    parts.push(part);
  }
  const unchecked = edits.flatMap((edit) => (edit.by === 'problem' ? [] : edit.target));
  if (unchecked.length > 0 && (await hideCopies(suite, unchecked, 'environment')).needed.length > 0)
    return 'readable_copy';
  if (edits.some(({ by }) => by === 'revert') && !(await passesWithoutNotes(suite))) return 'readable_copy';
  let corrupted = suite.tree;
  for (const [path, versions] of groupBy(
    parts.flatMap(({ files }) => files),
    (file) => file.path,
  )) {
    const content = merged(
      suite.tree.read(path),
      versions.map((file) => file.content),
    );
    if (!content) return 'invalid';
    corrupted = corrupted.with(path, content);
  }
  const { method } = parts[0] as Applied;
  const targets = parts.flatMap((part) => part.targets);
  const bugs = method === 'remove' && targets.length === 1 ? [] : parts.flatMap((part) => part.bugs);
  return { method, targets, bugs, corrupted };
}
