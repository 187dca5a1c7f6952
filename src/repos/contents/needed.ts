// Finds the files that git ignores but that the package or its tests need.
import { posix } from 'node:path';
import type { Files } from '../test-files.js';
import {
  hasCredentialName,
  holdsSecret,
  isInFixtureFolder,
  isInTestFolder,
  isPrivateKey,
  packageFinder,
} from './credentials.js';

export interface Ignored {
  path: string;
  isFolder: boolean;
  /** The parent folder is also ignored, and we have already found that it is needed. */
  isInNeededFolder: boolean;
}

const GENERATED_NAME = /^_*(scm_)?version_*\.py$|_pb2(_grpc)?\.py$|tab\.py$/;
const GENERATED_HEADER = /^.{0,500}(generated|do not edit)/is;
/**
 * People use such names for private settings that they keep out of git. We leave these out even if the code reads them.
 */
const PERSONAL_NAME =
  /(^|[._-])(secrets?|cred(ential)?s?|passwords?|(api)?keys?|token|auth|accounts?|private|personal|notes?|local|settings|conf(ig)?|env|prod(uction)?|staging)([._-]|$)/i;
const RUN_OUTPUT =
  /\.(log|db|sqlite3?|pid|lock|tmp|bak|swp)$|^(logs?|cache|te?mp|uploads|media|out(puts?)?|instance)$/;

const literal = (text: string): string => text.replace(/[^\w]/g, '\\$&');

/**
 * `kept` holds the files that are in the snapshot so far. In a checkout, an ignored fixture must be named in the code,
 * because git already tracks the fixtures that tests find by pattern.
 */
export function findNeeded(ignored: Ignored[], kept: Files, isInCheckout: boolean): string[] {
  const paths = new Set(kept.paths);
  const isInPackage = packageFinder(kept.paths);
  let code: string | undefined;
  const isInCode = (pattern: string): boolean => {
    code ??= kept.paths
      .filter((path) => path.endsWith('.py'))
      .map(kept.text)
      .join('\n');
    return new RegExp(pattern, 'm').test(code);
  };
  /** Callers can exclude indented imports. These are often inside `try`, so the package works without the module. */
  const isImported = (name: string, indent: string): boolean =>
    isInCode(String.raw`^${indent}(?:(?:from|import) [^\n#]*|from \S+ import \([^)]*)\b${literal(name)}\b`);
  const isNamed = (name: string): boolean => isInCode(`["'/]${literal(name)}["'/]`);

  const isUsed = ({ path, isFolder, isInNeededFolder }: Ignored): boolean => {
    const name = posix.basename(path);
    const stem = name.split('.')[0] ?? '';
    if (name.endsWith('.py') && (GENERATED_NAME.test(name) || GENERATED_HEADER.test(kept.text(path))))
      return isInPackage(path) || isImported(stem, '[ \\t]*');
    // Python would import a compiled module in place of its source file, so a corruption of the source would not run.
    if (/\.(so|pyd)$/.test(name))
      return !paths.has(path.replace(/\.[^/]*$/, '.py')) && isImported(stem, '[ \\t]*');
    const isFixture = (): boolean =>
      isInNeededFolder || isNamed(name) || (!isInCheckout && isInFixtureFolder(path));
    if (isInTestFolder(path) && (isFolder ? isInFixtureFolder(path) : isPrivateKey(path, kept.text)))
      return isFixture();
    if (PERSONAL_NAME.test(name)) return false;
    if (name.endsWith('.py')) return isInNeededFolder || isImported(stem, '');
    if (isInTestFolder(path)) return !isFolder && isFixture();
    if (RUN_OUTPUT.test(name) || !(isInPackage(path) || /^version(\.txt)?$/i.test(name))) return false;
    return isInNeededFolder || isNamed(name) || (isFolder && isImported(name, ''));
  };
  const isSafe = ({ path }: Ignored): boolean =>
    /\.(so|pyd)$/.test(path) || isPrivateKey(path, kept.text) || !holdsSecret(kept.text(path));
  return ignored
    .filter(({ path }) => !hasCredentialName(path) && !posix.basename(path).startsWith('.'))
    .filter((one) => isUsed(one) && isSafe(one))
    .map(({ path }) => path);
}
