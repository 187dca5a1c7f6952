// A project's past, from git.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { shortHash } from '../../core/hash.js';
import type { GitReader } from './git-reader.js';
import { type Changes, dayOf, type Past, type Revision } from './past.js';

const MAX_COMMITS = 50_000;
/** How many commits one git process compares with their parents. */
const BATCH = 500;

const SHALLOW =
  'The clone is shallow, so a function that has not changed since its oldest commit has no date. Run "git fetch --unshallow" there, and read the history again.';
const TOO_MANY = `Only the latest ${MAX_COMMITS.toLocaleString('en')} commits are read, so a function that is older has no date.`;

export interface Checkout {
  heads: string[];
  prefix: string;
  /** The oldest commits of a shallow clone. */
  shallow: string[];
  /** Changes when the checkout gains commits, new or old. */
  basis: string;
}

/** Undefined if git tracks no files in the folder. `commit` is the commit at which the folder was added. */
export async function findCheckout(
  git: GitReader,
  folder: string,
  commit: string | null,
): Promise<Checkout | undefined> {
  const places = await git.run(['rev-parse', '--show-prefix', '--git-path', 'shallow']);
  if (places === undefined) return undefined;
  const [prefix = '', list = ''] = places.split('\n');
  const heads = new Set<string>();
  // Edits that were not committed when the folder was added may be in a later commit.
  for (const name of [...(commit ? [commit] : []), 'HEAD']) {
    const id = (await git.run(['rev-parse', '--verify', '--quiet', `${name}^{commit}`]))?.trim();
    if (id && (await git.run(['ls-tree', id]))) heads.add(id);
  }
  const path = resolve(folder, list);
  const shallow = existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  if (heads.size === 0) return undefined;
  return { heads: [...heads], prefix, shallow, basis: shortHash('checkout', [[...heads], shallow]) };
}

async function listCommits(git: GitReader, { heads, shallow }: Checkout): Promise<Revision[]> {
  const listed = await git.run([
    'rev-list',
    '--date-order',
    `--max-count=${MAX_COMMITS}`,
    '--format=%H %at %ct %P',
    ...heads,
    '--',
  ]);
  const rows = (listed ?? '')
    .split('\n')
    .filter((line) => line && !line.startsWith('commit '))
    .map((line) => line.trim().split(' '));
  const known = new Set(rows.map(([id]) => id));
  return rows.map(([id = '', written, committed, ...parents]) => ({
    id,
    parents,
    // A rebase gives old work a new commit date, and keeps its author date.
    changed_on: dayOf(1000 * Math.min(Number(written), Number(committed))),
    first_released_on: null,
    cut: shallow.includes(id) ? SHALLOW : parents.every((parent) => known.has(parent)) ? undefined : TOO_MANY,
  }));
}

/** The changes of each commit in `pairs`, which each hold a commit and one parent. */
async function compare(git: GitReader, pairs: string[]): Promise<Changes[]> {
  const args = [
    'diff-tree',
    '--stdin',
    '--always',
    '-r',
    '-z',
    '--no-renames',
    '--no-abbrev',
    '--',
    ':(top)*.py',
  ];
  const fields = (await git.run(args, pairs.map((pair) => `${pair}\n`).join('')))?.split('\0') ?? [];
  const all: Changes[] = [];
  for (let at = 0; at < fields.length - 1; at++) {
    const field = fields[at] as string;
    if (!field.startsWith(':')) {
      all.push(new Map());
      continue;
    }
    const [oldMode, newMode, before, after] = field.slice(1).split(' ');
    all.at(-1)?.set(fields[++at] as string, {
      before: oldMode?.startsWith('100') ? before : undefined,
      after: newMode?.startsWith('100') ? after : undefined,
    });
  }
  return all.length === pairs.length ? all : [];
}

export async function pastOfCheckout(git: GitReader, checkout: Checkout): Promise<Past> {
  const revisions = await listCommits(git, checkout);
  const pairs = revisions.flatMap(({ id, parents: [first] }) => (first ? `${id} ${first}` : []));
  const places = new Map(pairs.map((pair, at) => [pair, at]));
  let batch = new Map<string, Changes | undefined>();
  return {
    ...checkout,
    revisions,
    async files(revision) {
      const listed = await git.run(['ls-tree', '-r', '-z', '--full-name', revision]);
      const entries = listed?.split('\0').map((line) => /^100\d+ blob (\w+)\t(.*\.py)$/s.exec(line));
      return (
        entries &&
        new Map(entries.flatMap((entry) => (entry ? [[entry[2] as string, entry[1] as string]] : [])))
      );
    },
    async changes(revision, parent) {
      const pair = `${revision} ${parent}`;
      const at = places.get(pair);
      // The other parents of a merge are rarely needed, and can differ in thousands of files.
      if (at === undefined) return (await compare(git, [pair]))[0];
      if (!batch.has(pair)) {
        const next = pairs.slice(at, at + BATCH);
        const changes = await compare(git, next);
        batch = new Map(next.map((one, index) => [one, changes[index]]));
      }
      return batch.get(pair);
    },
    read: (id) => git.read(id),
  };
}
