// Git's ignore rules for a folder. The folder may be a checkout, part of a checkout, or outside any checkout.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { textOf } from '../../core/text.js';
import { git } from '../sources/git.js';

export interface IgnoreRules {
  isInCheckout: boolean;
  isTracked(path: string): boolean;
  /** Git never ignores a tracked file, or a folder that contains a tracked file. */
  isIgnored(path: string, isFolder: boolean): boolean;
}

interface RuleFile {
  /** The folder that the file's patterns are relative to. */
  base: string;
  rules: Ignore;
}

export const matcherOf = (lines: string[]): Ignore =>
  ignore({ ignorecase: process.platform === 'darwin' }).add(lines);

const linesIn = (file: string): string[] =>
  statSync(file, { throwIfNoEntry: false })?.isFile() ? textOf(readFileSync(file)).split('\n') : [];

/** The folders above `root`, nearest first, as far as the top of its checkout. */
function foldersAbove(root: string): string[] {
  const isTop = existsSync(join(root, '.git')) || root === dirname(root);
  return isTop ? [] : [dirname(root), ...foldersAbove(dirname(root))];
}

/** Rules from outside `root`. The user asked for this folder, so we drop a rule that ignores all of it. */
function outerRules(base: string, file: string, root: string): RuleFile {
  const anyFile = join(relative(base, root), '\u{1F4C4}');
  const lines = linesIn(file).filter((line) => base === root || !matcherOf([line]).ignores(anyFile));
  return { base, rules: matcherOf(lines) };
}

/** The user's global ignore file, then the checkout's `info/exclude`, which takes precedence. */
async function excludeFiles(top: string): Promise<string[]> {
  const [own, checkouts] = await Promise.all([
    git(['config', '--path', 'core.excludesFile'], top),
    git(['rev-parse', '--git-path', 'info/exclude'], top),
  ]);
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  return [own.stdout.trim() || usual, checkouts.stdout.trim() || '.git/info/exclude'].map((path) =>
    resolve(top, path),
  );
}

async function trackedIn(root: string): Promise<Set<string>> {
  const tracked = new Set<string>();
  const { stdout } = await git(['ls-files', '-z', '--cached', '--recurse-submodules'], root);
  for (const file of stdout.split('\0'))
    for (let path = file; path !== '' && path !== '.' && !tracked.has(path); path = dirname(path))
      tracked.add(path);
  return tracked;
}

export async function readIgnoreRules(root: string): Promise<IgnoreRules> {
  const above = foldersAbove(root).reverse();
  const top = above[0] ?? root;
  const isInCheckout = existsSync(join(top, '.git'));
  const tracked = isInCheckout ? await trackedIn(root) : new Set<string>();
  const outer = [
    ...(isInCheckout ? await excludeFiles(top) : []).map((file) => outerRules(top, file, root)),
    ...above.map((folder) => outerRules(folder, join(folder, '.gitignore'), root)),
  ];

  const inForce = new Map<string, RuleFile[]>();
  /** The rule files that apply in a folder. Later files take precedence. */
  const rulesIn = (folder: string): RuleFile[] => {
    const base = resolve(root, folder);
    const known = inForce.get(folder) ?? [
      ...(folder === '.' ? outer : rulesIn(dirname(folder))),
      ...(folder !== '.' && existsSync(join(base, '.git/info/exclude')) ? ['.git/info/exclude'] : [])
        .concat('.gitignore')
        .map((name) => linesIn(join(base, name)))
        .filter((lines) => lines.length > 0)
        .map((lines) => ({ base, rules: matcherOf(lines) })),
    ];
    inForce.set(folder, known);
    return known;
  };

  const folders = new Map<string, boolean>([['.', false]]);
  const matches = (path: string, isFolder: boolean): boolean => {
    const known = isFolder ? folders.get(path) : undefined;
    if (known !== undefined) return known;
    if (matches(dirname(path), true)) return true;
    const tests = rulesIn(dirname(path)).map(({ base, rules }) => {
      const name = relative(base, join(root, path)) + (isFolder ? '/' : '');
      return { name, rules, ...rules.test(name) };
    });
    const isMatch = tests.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
    if (!isFolder) return isMatch;
    // A nearer rule file has un-ignored this folder, so a rule file further up must not ignore the folder's contents.
    for (const { name, rules, ignored } of isMatch ? [] : tests)
      if (ignored) rules.add(`!/${name.replace(/[[\]*?\\]/g, '\\$&')}`);
    folders.set(path, isMatch);
    return isMatch;
  };
  return {
    isInCheckout,
    isTracked: (path) => tracked.has(path),
    isIgnored: (path, isFolder) => !tracked.has(path) && matches(path, isFolder),
  };
}
