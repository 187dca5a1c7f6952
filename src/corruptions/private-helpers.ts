// Finds the private helpers that only a region uses. When in doubt a helper stays, because an agent cannot guess a name
// that the remaining code needs.
import { groupBy } from '../core/collections.js';
import { PromiseCache } from '../core/promise-cache.js';
import type { Evidence } from '../pytest/evidence.js';
import type { Suite } from '../pytest/suite.js';
import { deleteFunctions } from '../python/delete-functions.js';
import { decodeSource } from '../python/encoding.js';
import {
  classBasesIn,
  type Mentions,
  mentionsIn,
  plainHelpersIn,
  refersTo,
} from '../python/private-names.js';
import type { Tree } from '../repos/tree.js';
import type { Target } from '../schema/fields.js';
import { withoutBodies } from './removal.js';

interface RepoNames {
  mentions: Map<string, Mentions>;
  /** The names of each class's bases, by the class's name. */
  bases: Map<string, string[]>;
}

const indexed = new PromiseCache<RepoNames>(16);

const nameOf = ({ qualname }: Target): string => qualname.replace(/.*\./, '');

function textOf(tree: Tree, path: string): string {
  const content = tree.read(path);
  if (path.endsWith('.py')) return decodeSource(content);
  // Without its zero bytes, a name in a UTF-16 file reads like any other.
  return content.toString().replaceAll('\0', '');
}

function namesOf({ repo, tree }: Suite): Promise<RepoNames> {
  return indexed.run(repo.source_id, async () => {
    const bases = new Map<string, string[]>();
    for (const path of repo.source_files)
      for (const [name, own] of classBasesIn(textOf(tree, path)))
        bases.set(name, [...(bases.get(name) ?? []), ...own]);
    return { bases, mentions: new Map(tree.files().map((path) => [path, mentionsIn(textOf(tree, path))])) };
  });
}

export async function withoutHelpers(tree: Tree, helpers: Target[]): Promise<Tree> {
  let edited = tree;
  for (const [path, inFile] of groupBy(helpers, (helper) => helper.path)) {
    const qualnames = new Set(inFile.map(({ qualname }) => qualname));
    edited = edited.with(path, await deleteFunctions(tree.read(path), qualnames, { closesGaps: true }));
  }
  return edited;
}

/** The region's functions that something calls, but only from inside the region. This also sees calls through getattr. */
function usedOnlyInside(region: Target[], { graph, spectrum }: Evidence): (target: Target) => boolean {
  const inside = new Set(region.map(({ function_id }) => function_id));
  const callers = groupBy([...graph.calls, ...(spectrum?.calls ?? [])], (call) => call.callee_id);
  const calledByTests = new Set(
    spectrum?.coverage.flatMap((row) => (row.direct_tests.length ? row.function_id : [])),
  );
  return ({ function_id }) => {
    const users = (callers.get(function_id) ?? []).map(
      ({ caller_id }) => graph.outermost(caller_id).function_id,
    );
    return (
      !calledByTests.has(function_id) &&
      users.some((id) => id !== function_id) &&
      users.every((id) => inside.has(id))
    );
  };
}

/** The functions of the region that can disappear. Its first function always stays, because the problem is named after it. */
export async function privateHelpers(suite: Suite, region: Target[], evidence: Evidence): Promise<Target[]> {
  const { mentions, bases } = await namesOf(suite);
  const isOwn = usedOnlyInside(region, evidence);
  let helpers: Target[] = [];
  for (const [path, inFile] of groupBy(region.slice(1), (target) => target.path)) {
    const plain = await plainHelpersIn(textOf(suite.tree, path), bases);
    // A property and its setter share a name, and go or stay together.
    for (const [qualname, namesakes] of groupBy(inFile, (target) => target.qualname))
      if (plain.get(qualname) === namesakes.length && namesakes.every(isOwn)) helpers.push(...namesakes);
  }
  const blanked = await withoutBodies(suite.tree, region);
  // A helper that stays may name another one in its signature or docstring, so we repeat until none is named.
  while (helpers.length > 0) {
    const rest = await withoutHelpers(blanked, helpers);
    const remaining = [...mentions].map(([path, own]) =>
      rest.edited.has(path) ? mentionsIn(textOf(rest, path)) : own,
    );
    const unnamed = helpers.filter((helper) => !remaining.some((file) => refersTo(file, nameOf(helper))));
    if (unnamed.length === helpers.length) break;
    helpers = unnamed;
  }
  return helpers;
}
