// Tests of packaging tools have fixtures that look like build output, such as tests/data/sample.egg-info.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PROJECT_FILES } from '../walk.js';
import { isInFixtureFolder, isInTestFolder } from './credentials.js';

const BUILD_OUTPUT = /^(.*\.egg-info|\.eggs|site-packages|__pypackages__|node_modules|_?build|dist)$/;
/** These are never fixtures. Bytecode and backups could also show an agent the code or the tests that we hid. */
const LEFTOVER = /^(\.(git|DS_Store)|\.\w+_cache|__pycache__|__MACOSX|.*\.py\.(orig|bak)|.*\.py~|\._.*)$/;

/** setuptools writes a project's own metadata next to its packages. Each install writes it again. */
function isOwnMetadata(root: string, path: string): boolean {
  const folder = posix.dirname(path);
  const name = posix.basename(path, '.egg-info');
  return (
    /^\.$|(^|\/)(src|lib\d?|python|source)$/i.test(folder) ||
    [...PROJECT_FILES, name, name.toLowerCase(), `${name}.py`].some((one) =>
      existsSync(join(root, folder, one)),
    )
  );
}

/** Whether a path that we would leave out for its name is a fixture. Ask only about what the authors shared. */
export function isFixture(root: string, path: string): boolean {
  const name = posix.basename(path);
  if (LEFTOVER.test(name)) return false;
  if (/\.py[co]$/.test(name)) return isInTestFolder(path) && !existsSync(join(root, path.slice(0, -1)));
  if (!isInTestFolder(path)) return name.endsWith('.egg-info') && !isOwnMetadata(root, path);
  return BUILD_OUTPUT.test(name) || isInFixtureFolder(path);
}
