// Writes the test files as an agent gets them, without the hidden tests and without what only those tests use.
import { posix } from 'node:path';
import { groupBy, mapValues } from '../core/collections.js';
import { compareText } from '../core/hash.js';
import { applyRule } from '../grading/rules.js';
import type { Suite } from '../pytest/suite.js';
import { deleteFunctions } from '../python/delete-functions.js';
import { PYTEST_CONFIGS } from '../repos/test-files.js';
import type { Tree } from '../repos/tree.js';
import type { Problem } from '../schema/subjects.js';
import { putBlob } from '../store/blobs.js';
import type { HiddenTests } from './hidden-tests.js';
import { keyOf, type TestFunctions } from './test-functions.js';

/** Null stands for a deleted file. */
export type ChangedFiles = Record<string, Buffer | null>;

const TEST_FOLDER = /(^|\/)[^/]*(test|fixture|snapshot|golden)[^/]*\//i;

export const contentsOf = (tree: Tree, paths: string[]): Record<string, Buffer> =>
  Object.fromEntries(paths.map((path) => [path, tree.read(path)]));

export async function withoutTests(
  { tree }: Suite,
  { files, functions }: HiddenTests,
): Promise<ChangedFiles> {
  const changed: ChangedFiles = Object.fromEntries(files.map((path) => [path, null]));
  for (const [path, own] of groupBy(functions, (defined) => defined.path))
    if (!files.includes(path))
      changed[path] = await deleteFunctions(tree.read(path), new Set(own.map(({ qualname }) => qualname)));
  return changed;
}

/** The ids in each file. Tests that are not graded, such as skipped ones, go with their `def` too. */
async function idsByFile({ baseline }: Suite, index: TestFunctions, hidden: HiddenTests) {
  const deleted = new Set(hidden.functions.map(keyOf));
  const tests = await Promise.all(
    baseline.tests.map(async ({ id }, position) => {
      const path = index.fileOf(position) ?? '';
      const [own] = await index.definitionsOf(position);
      return {
        id,
        path,
        isHidden: hidden.files.includes(path) || (own !== undefined && deleted.has(keyOf(own))),
      };
    }),
  );
  const idsWhere = (isHidden: boolean): Record<string, string[]> =>
    mapValues(
      Object.fromEntries(
        groupBy(
          tests.filter((test) => test.isHidden === isHidden),
          ({ path }) => path,
        ),
      ),
      (own) => own.map(({ id }) => id),
    );
  return { hidden: idsWhere(true), shown: idsWhere(false) };
}

/** `needed` is text, such as an error message. The helpers and files that it mentions stay. */
export async function withoutLeftovers(
  suite: Suite,
  index: TestFunctions,
  hidden: HiddenTests,
  needed: string,
): Promise<ChangedFiles> {
  const { tree, repo, baseline } = suite;
  const ids = await idsByFile(suite, index, hidden);
  const folders = [...new Set(Object.keys(ids.hidden).map((path) => `${posix.dirname(path)}/`))].filter(
    (folder) => !repo.source_files.some((path) => path.startsWith(folder)),
  );
  const isOfTests = (path: string): boolean =>
    TEST_FOLDER.test(path) || folders.some((folder) => path.startsWith(folder));
  const code = index.files.filter(
    (path) =>
      path.endsWith('.py') &&
      (isOfTests(path) || /test/.test(path) || path in ids.hidden || path in ids.shown),
  );
  const sources = repo.source_files.map((path) => tree.text(path)).join('\n');
  const data_files = index.files.filter(
    (path) => isOfTests(path) && !/\.py$|(^|\/)\./.test(path) && !sources.includes(posix.basename(path)),
  );
  // pytest stops if its command or its configuration names a file that is missing.
  const named =
    [
      baseline.command,
      ...PYTEST_CONFIGS.map((path) => tree.text(path).match(/^(testpaths|addopts).*(\n\s+.*)*/gm)),
    ]
      .join(' ')
      .match(/\w+\.py\b/g) ?? [];
  const before = contentsOf(tree, [...new Set([...code, ...hidden.functions.map(({ path }) => path)])]);
  const changed = await applyRule(suite, 'without_leftovers', before, await withoutTests(suite, hidden), {
    ...ids,
    functions: hidden.functions.map(({ path, qualname }) => [path, qualname]),
    data_files,
    needed: [needed, ...named].join('\n'),
  });
  // The same holds for a folder.
  for (const folder of folders.filter((one) => one !== './'))
    if (index.files.every((path) => !path.startsWith(folder) || changed[path] === null))
      changed[`${folder}.gitkeep`] = Buffer.alloc(0);
  return changed;
}

export const storedFiles = ({ workspace }: Suite, changed: ChangedFiles): Problem['shown_tests'] =>
  Object.entries(changed)
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, content]) => ({ path, content: content && putBlob(workspace, content) }));
