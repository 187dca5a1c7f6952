// Of the files that git ignores, the ones that the package or its tests cannot do without.
import { posix } from 'node:path';
import { certainSecrets } from '../../core/secrets.js';
import { type Contents, hasCredentialName, isInTestFolder, isPrivateKey } from './credentials.js';

export interface Ignored {
  path: string;
  isFolder: boolean;
}

const GENERATED_NAME = /^_*(scm_)?version_*\.py$|_pb2(_grpc)?\.py$|tab\.py$/;
const GENERATED_HEADER = /^.{0,500}(generated|do not edit)/is;
/** People keep their own settings out of git under such names, and a package may import those too. */
const PERSONAL_NAME =
  /(^|[._-])(secrets?|cred(ential)?s?|passwords?|(api)?keys?|tokens?|auth|private|personal|notes?|local|settings|conf(ig)?|env)([._-]|$)/i;
const HOLDS_SECRET = /(key|token|secret|password)["']?\s*[:=]\s*["'][^"'\s]{8,}["']/i;
const RUN_OUTPUT = /\.(log|db|sqlite3?|pid|lock|tmp|bak|swp)$/;
const FIXTURE_FOLDER = /(^|\/)((test_?)?data|fixtures?|certs?|keys|resources|samples|files)(\/|$)/;

const literal = (text: string): string => text.replace(/[^\w]/g, '\\$&');

/** `kept` holds what is in the snapshot so far. In a checkout, git tracks the fixtures that tests find by pattern. */
export function findNeeded(ignored: Ignored[], kept: Contents, isInCheckout: boolean): string[] {
  const paths = new Set(kept.paths);
  const modules = kept.paths.filter((path) => path.endsWith('.py'));
  const packages = modules.filter((path) => path.endsWith('/__init__.py')).map((path) => posix.dirname(path));
  let code: string | undefined;
  const isInCode = (pattern: string): boolean => {
    code ??= modules.map(kept.text).join('\n');
    return new RegExp(pattern, 'm').test(code);
  };
  /** An indented import is often inside `try`, where the package does without it. */
  const isImported = (name: string, indent: string): boolean =>
    isInCode(String.raw`^${indent}(?:(?:from|import) [^\n#]*|from \S+ import \([^)]*)\b${literal(name)}\b`);
  const isNamed = (name: string): boolean => isInCode(`["'/]${literal(name)}["'/]`);
  const holdsSecret = (path: string): boolean =>
    HOLDS_SECRET.test(kept.text(path)) || certainSecrets(kept.text(path)).length > 0;

  const isNeeded = ({ path, isFolder }: Ignored): boolean => {
    const name = posix.basename(path);
    const stem = name.split('.')[0] ?? '';
    const isInPackage = packages.some((folder) => path.startsWith(`${folder}/`));
    if (hasCredentialName(path) || stem === '') return false;
    if (name.endsWith('.py')) {
      if (GENERATED_NAME.test(name)) return isInPackage || isImported(stem, '[ \\t]*');
      if (GENERATED_HEADER.test(kept.text(path)))
        return (isInPackage || isImported(stem, '[ \\t]*')) && !holdsSecret(path);
      return !PERSONAL_NAME.test(name) && isImported(stem, '') && !holdsSecret(path);
    }
    // A module that was compiled from a source file would run in place of that file's corruption.
    if (/\.(so|pyd)$/.test(name))
      return !paths.has(path.replace(/\.[^/]*$/, '.py')) && isImported(stem, '[ \\t]*');
    if (isInTestFolder(path)) {
      const isFixture = isNamed(name) || (!isInCheckout && FIXTURE_FOLDER.test(path));
      if (isFolder) return isFixture && FIXTURE_FOLDER.test(path) && !PERSONAL_NAME.test(name);
      return isFixture && (isPrivateKey(path, kept.text) || !PERSONAL_NAME.test(name));
    }
    if (PERSONAL_NAME.test(name) || RUN_OUTPUT.test(name)) return false;
    if (isFolder) return isInPackage && isImported(name, '');
    return (isInPackage || /^version(\.txt)?$/i.test(name)) && isNamed(name) && !holdsSecret(path);
  };
  return ignored.filter(isNeeded).map(({ path }) => path);
}
