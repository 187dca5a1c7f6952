import { join } from 'node:path';
import { extract } from 'tar';
import { packagePath } from '../../src/core/package.js';
import { newFolder } from './folders.js';

/** A workspace as a release stored it. Its views' rows are in views.json, beside it. */
export function releasedWorkspace(format = 1): string {
  const folder = newFolder({});
  extract({ file: packagePath('tests', 'release', `format-${format}.tar.gz`), cwd: folder, sync: true });
  return join(folder, 'workspace');
}
