// Files that are well known to hold keys, passwords or private drafts. No agent and no export gets them.
import { posix } from 'node:path';
import { findTestFiles } from '../test-files.js';

export interface Contents {
  /** Regular files, from the repository's root. */
  paths: string[];
  text(path: string): string;
}

const DATA = String.raw`(\.(json|ya?ml|toml|ini|cfg|conf|txt|csv|xml|env))`;
const CREDENTIAL_FILE = new RegExp(
  `^(${[
    String.raw`\.env([._~-].*)?|.*\.env|\.envrc(\..*)?|\.flaskenv`,
    String.raw`[._]netrc|\.(pypirc|npmrc|yarnrc|git-credentials|pgpass|my\.cnf|htpasswd|boto|s3cfg|dockercfg)`,
    String.raw`\.(vault-token|vault_pass.*|databrickscfg|(bash|zsh|python|psql|mysql)_history)`,
    String.raw`pip\.(conf|ini)|auth\.(toml|json)|kaggle\.json|(.*\.)?kubeconfig|rclone\.conf`,
    'id_(rsa|dsa|ecdsa|ed25519)(?!.*\\.pub$).*',
    String.raw`\.?(credentials|secrets?|api[_-]?keys?)(\.(local|dev|prod\w*))?${DATA}?|\.token|token\.(json|pickle|txt)`,
    String.raw`(client_secret|service[_-]?account|.*[_-]credentials).*\.json`,
    String.raw`.*\.(tfstate|tfvars|kdbx)`,
  ].join('|')})(~|\\.(bak|old|orig|backup))?$`,
  'i',
);
/** Editors keep earlier versions of every file, `.env` too, in `.history` and `.lh`. */
const PRIVATE_FOLDER = /^\.(aws|ssh|gnupg|kube|azure|gcloud|secrets|history|lh)$/;
const PRIVATE_PATH = /(^|\/)(\.docker\/config\.json|\.config\/(gcloud|gh)\/.*|\.huggingface\/token)$/;
const KEY_STORE = /\.(p12|pfx|jks|keystore|ppk)$/i;
/** A certificate has such a name too, and is public. */
const MAY_HOLD_KEY = /\.(pem|key|p8|asc)$|(key|_rsa|_ed25519)[^/.]*(\.json)?$/i;
const TEMPLATE = /[._-](examples?|samples?|template|tpl|dist|defaults?)(\.|$)/i;
const FOR_TESTS = /(^|[._-])(tests?|testing|testdata|fixtures?|unit_?tests|test_?suite|dummy\w*)([._-]|$)/i;

const foldersOf = (path: string): string[] => path.split('/').slice(0, -1);

export const isInTestFolder = (path: string): boolean => foldersOf(path).some((name) => FOR_TESTS.test(name));

export const isPrivateKey = (path: string, text: Contents['text']): boolean =>
  KEY_STORE.test(path) || (MAY_HOLD_KEY.test(path) && /-----BEGIN [A-Z ]*PRIVATE KEY/.test(text(path)));

export const hasCredentialName = (path: string): boolean =>
  CREDENTIAL_FILE.test(posix.basename(path)) && !TEMPLATE.test(posix.basename(path)) && !/\.pyi?$/.test(path);

/** `included` holds the paths that the user has brought back. A test suite's own keys are not credentials. */
export function findCredentials({ paths, text }: Contents, included: string[]): string[] {
  let testCode: string | undefined;
  const isNamedByTests = (path: string): boolean => {
    testCode ??= [
      ...findTestFiles({ paths: paths.filter((one) => one.endsWith('.py')), text }),
      ...paths.filter((one) => /^(pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml)$/.test(one)),
    ]
      .map(text)
      .join('\n');
    return testCode.includes(posix.basename(path));
  };
  const isCredential = (path: string): boolean => {
    const folders = foldersOf(path);
    const at = folders.findIndex((name) => PRIVATE_FOLDER.test(name));
    // Including a folder does not bring back the credentials in it, unless the folder is itself the private one.
    const isIncluded = included.some(
      (place) => place === path || (at >= 0 && path.startsWith(`${place}/`) && place.split('/').length > at),
    );
    if (isIncluded || isInTestFolder(at < 0 ? path : folders.slice(0, at + 1).join('/'))) return false;
    if (at >= 0 || PRIVATE_PATH.test(path)) return true;
    if (hasCredentialName(path)) return !(FOR_TESTS.test(posix.basename(path)) && isNamedByTests(path));
    return isPrivateKey(path, text) && !isNamedByTests(path);
  };
  return paths.filter(isCredential);
}
