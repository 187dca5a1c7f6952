import { groupBy } from '../core/collections.js';
import { removeBodies, removeBody } from '../python/edit.js';
import { EditError } from '../python/functions.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';

/** Returns the file with the function's body removed, or the reason why the body cannot be removed. */
export async function removal(tree: Tree, target: Target): Promise<Buffer | 'unchanged' | 'invalid'> {
  const source = tree.read(target.path);
  try {
    const content = await removeBody(source, target);
    return content.equals(source) ? 'unchanged' : content;
  } catch (error) {
    if (error instanceof EditError) return 'invalid';
    throw error;
  }
}

/** The tree without any of these bodies. Each file is parsed once. */
export async function withoutBodies(tree: Tree, targets: Target[], body?: string): Promise<Tree> {
  let edited = tree;
  for (const [path, inFile] of groupBy(targets, (target) => target.path))
    edited = edited.with(path, await removeBodies(tree.read(path), inFile, body));
  return edited;
}
