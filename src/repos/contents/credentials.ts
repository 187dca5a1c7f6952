// Finds files that commonly hold keys, passwords or private drafts. Agents and exports never get these files.
import { posix } from 'node:path';
import { certainSecrets } from '../../core/secrets.js';
import { type Files, findTestFiles, PYTEST_CONFIGS } from '../test-files.js';

export interface Origins {
  /** The paths that the user gave to --include. */
  included: string[];
  /** Whether git tracks the file, or it came in a package's archive. If so, its authors shared it on purpose. */
  isShared(path: string): boolean;
  isIgnored?(path: string): boolean;
}

const oneOf = (names: string[]): RegExp =>
  new RegExp(`^(${names.join('|')})(~|\\.(bak|old|orig|backup))?$`, 'i');

const TOOLS_FILE = oneOf([
  String.raw`\.env([._~-].*)?|.*\.env|\.envrc(\..*)?|\.flaskenv`,
  String.raw`[._]netrc|\.(pypirc|npmrc|yarnrc|git-credentials|pgpass|my\.cnf|htpasswd|boto|s3cfg|dockercfg)`,
  String.raw`\.(token|vault-token|vault_pass.*|databrickscfg|(bash|zsh|python|psql|mysql)_history)`,
  String.raw`pip\.(conf|ini)|kaggle\.json|(.*\.)?kubeconfig|rclone\.conf|.*\.(tfstate|tfvars|kdbx)`,
]);
/** A package's own data, such as a schema, can have one of these names too. */
const DATA_FILE = oneOf([
  String.raw`\.?(credentials|secrets?|api[_-]?keys?)(\.(local|dev|prod\w*))?(\.(json|ya?ml|toml|ini|cfg|conf|txt|csv|xml))?`,
  String.raw`auth\.(toml|json)|token\.(json|pickle|txt)|(client_secret|service[_-]?account|.*[_-]credentials).*\.json`,
]);
/** Editors keep earlier versions of every file, `.env` too, in `.history` and `.lh`. */
const PRIVATE_FOLDER = /^\.(aws|ssh|gnupg|kube|azure|gcloud|secrets|history|lh)$/;
const PRIVATE_PATH = /(^|\/)(\.docker\/config\.json|\.config\/(gcloud|gh)\/.*|\.huggingface\/token)$/;
const KEY_FILE =
  /\.(p12|pfx|jks|keystore|ppk)$|(^|\/)id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]*|~|\.(bak|old))?$/i;
/** A public certificate can have such a name too, so we also check the file's content. */
const MAY_HOLD_KEY = /\.(pem|key|p8|asc)$|(key|_rsa|_ed25519)[^/.]*(\.json)?$/i;
const TEMPLATE = /[._-](examples?|samples?|template|tpl|dist|defaults?)(\.|$)/i;
const FOR_TESTS = /(^|[._-])(tests?|testing|testdata|fixtures?|unit_?tests|test_?suite|dummy\w*)([._-]|$)/i;
const FIXTURE_FOLDER = /(^|\/)((test_?)?data|fixtures?|certs?|keys|resources|samples|files)(\/|$)/;
/** Matches a secret's name followed by a long value, or a file that consists of one long word. */
const HOLDS_SECRET =
  /(key|token|secret|passw(or)?d)["']?[ \t]*[:=][ \t]*(["'][^"'\s]{8,}["']|[\w+/=-]{8,}\r?$)|^(?<![\s\S])\s*[\w+/=-]{16,}\s*$(?![\s\S])/im;

const foldersOf = (path: string): string[] => path.split('/').slice(0, -1);

export const isInTestFolder = (path: string): boolean => foldersOf(path).some((name) => FOR_TESTS.test(name));

export const isInFixtureFolder = (path: string): boolean => isInTestFolder(path) && FIXTURE_FOLDER.test(path);

export const holdsSecret = (text: string): boolean =>
  HOLDS_SECRET.test(text) || certainSecrets(text).length > 0;

export const isPrivateKey = (path: string, text: Files['text']): boolean =>
  KEY_FILE.test(path) || (MAY_HOLD_KEY.test(path) && /-----BEGIN [A-Z ]*PRIVATE KEY/.test(text(path)));

export function hasCredentialName(path: string): boolean {
  const name = posix.basename(path);
  return (TOOLS_FILE.test(name) || DATA_FILE.test(name)) && !TEMPLATE.test(name) && !/\.pyi?$/.test(name);
}

export function packageFinder(paths: readonly string[]): (path: string) => boolean {
  const packages = paths.filter((path) => path.endsWith('/__init__.py')).map((path) => posix.dirname(path));
  return (path) => packages.some((folder) => path.startsWith(`${folder}/`));
}

/** A test suite's own keys and settings do not count as credentials. Neither does a package's own data. */
export function findCredentials(
  { paths, text }: Files,
  { included, isShared, isIgnored }: Origins,
): string[] {
  const isInPackage = packageFinder(paths);
  let testCode: string | undefined;
  const isNamedByTests = (path: string): boolean => {
    testCode ??= [
      ...findTestFiles({ paths: paths.filter((one) => one.endsWith('.py')), text }),
      ...paths.filter((one) => PYTEST_CONFIGS.includes(one)),
    ]
      .map(text)
      .join('\n');
    return testCode.includes(posix.basename(path));
  };
  const isCredential = (path: string): boolean => {
    const [name, folders] = [posix.basename(path), foldersOf(path)];
    const at = folders.findIndex((folder) => PRIVATE_FOLDER.test(folder));
    // --include on a folder does not keep the credentials inside it, unless it names a private folder such as .aws.
    const isIncluded = included.some(
      (place) => place === path || (at >= 0 && path.startsWith(`${place}/`) && place.split('/').length > at),
    );
    if (isIncluded) return false;
    if (at < 0 && !PRIVATE_PATH.test(path) && !hasCredentialName(path)) {
      const isOwnKey = (): boolean =>
        isInTestFolder(path) || (!name.startsWith('id_') && isNamedByTests(path));
      return isPrivateKey(path, text) && !isOwnKey();
    }
    if (isInTestFolder(at < 0 ? path : folders.slice(0, at + 1).join('/')))
      return !isShared(path) && (isIgnored?.(path) || !(isInFixtureFolder(path) || isNamedByTests(path)));
    if (at >= 0) return true;
    if (DATA_FILE.test(name) && isShared(path) && isInPackage(path)) return holdsSecret(text(path));
    return !(FOR_TESTS.test(name) && isNamedByTests(path));
  };
  return paths.filter(isCredential);
}
