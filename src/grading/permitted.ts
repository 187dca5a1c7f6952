// Reduces an agent's changes to the part that is graded. The rules are in python/breakpoint_rules.
import { groupBy } from '../core/collections.js';
import type { Suite } from '../pytest/suite.js';
import { testFilesOf } from '../pytest/watch.js';
import { sitePackagesOf } from '../repos/environment/environment.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';
import { applyRule, type Change, type Facts, type RuleTarget } from './rules.js';

export interface Permitted {
  tree: Tree;
  /** Descriptions of the changes that were dropped. */
  notes: string[];
  flags: string[];
}

export type Place = Pick<Target, 'path' | 'qualname' | 'ordinal'>;

export function factsOf(suite: Pick<Suite, 'repo' | 'baseline' | 'tree'>): Omit<Facts, 'site_packages'> {
  const { repo, tree } = suite;
  const { code, data } = testFilesOf(suite, tree);
  return { files: tree.files(), sources: repo.source_files, tests: [...code, ...data] };
}

const factsFor = (suite: Suite): Facts => ({
  ...factsOf(suite),
  site_packages: [sitePackagesOf(suite.environment)],
});

/** With no named function, as in discovery, all of the source may change. */
export function targetsByFile(named: Place[]): Record<string, RuleTarget[]> | null {
  if (named.length === 0) return null;
  return Object.fromEntries(
    [...groupBy(named, ({ path }) => path)].map(([path, inFile]) => [
      path,
      inFile.map(({ qualname, ordinal }) => [qualname, ordinal]),
    ]),
  );
}

export function changesOf(before: Tree, after: Tree, paths = after.changesSince(before)): Change[] {
  // The rules read a new file only if it is Python. Other new files are sent empty, because an agent's logs can be
  // large.
  const contentOf = (path: string): Buffer =>
    before.has(path) || path.endsWith('.py') ? after.read(path) : Buffer.alloc(0);
  return paths.map((path) => ({
    path,
    before: before.has(path) ? before.read(path) : null,
    after: after.has(path) ? contentOf(path) : null,
  }));
}

/** The flags that these changes to the tree of `suite` raise. */
export async function flagsFor(suite: Suite, changes: Change[]): Promise<string[]> {
  return changes.length ? applyRule(suite, 'flags_for', changes, factsFor(suite)) : [];
}

/** `suite` holds the tree that the agent was given. */
export async function permittedPart(suite: Suite, named: Place[], changed: Tree): Promise<Permitted> {
  const changes = changesOf(suite.tree, changed);
  if (changes.length === 0) return { tree: suite.tree, notes: [], flags: [] };
  const { files, ...said } = await applyRule(suite, 'permit', changes, targetsByFile(named), factsFor(suite));
  return { ...said, tree: Object.entries(files).reduce((tree, file) => tree.with(...file), suite.tree) };
}
