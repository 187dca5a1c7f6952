// Finds copies of a problem's original code in the folders that are mounted for a command.
import { basename } from 'node:path';
import { copiesInMounts, withBytecode } from '../../grading/copies/hide.js';
import type { Attempt } from '../attempt.js';
import { argumentOf } from '../kinds/kind.js';
import { copyIn } from './mounts.js';

/** Matches copies that belong to an installer such as pip. The agent's program does not import these copies. */
const INSTALLERS_COPY = /\.(whl|body)$|\/(pip|setuptools|pkg_resources)\/_vendor\//;
const SCRIPT_IN_LINE = /(?:^|[;&|])\s*(?:\w+=\S*\s+)*(?:\S*python[\d.]*\s+(?:-\w\s+)*)?["']?([^\s"';&|]+)/g;

/**
 * The agent's program may need a copy that is in a mounted folder. Such a copy stays visible, and the attempt is
 * flagged.
 */
export async function copiesToHide(attempt: Attempt, mounts: string[]): Promise<string[]> {
  const { suite, problem, config } = attempt;
  // A script that the command runs is the agent itself. We treat code in the script like code that a model remembers.
  const scripts = [...argumentOf(config.spec).matchAll(SCRIPT_IN_LINE)].map((match) =>
    basename(match[1] ?? ''),
  );
  const found = await copiesInMounts(suite, mounts, problem.targets);
  const copies = found.filter((path) => !scripts.includes(basename(path)));
  const unneeded = copies.filter((path) => INSTALLERS_COPY.test(path));
  if (unneeded.length < copies.length || mounts.some((mount) => copyIn(mount, suite.repo)))
    attempt.flags.add('mounted_copy');
  return withBytecode(unneeded);
}
