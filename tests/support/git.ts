import { execFileSync } from 'node:child_process';
import { type Files, writeFiles } from './folders.js';

const SETTINGS = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];

export const git = (cwd: string, ...args: string[]): string =>
  execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], { cwd, stdio: 'pipe' })
    .toString()
    .trim();

/** `day` is the author date. The commit date is now, as after a rebase. */
export function commit(folder: string, files: Files, day?: string): string {
  git(writeFiles(folder, files), 'init', '-q');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', 'change', ...(day ? [`--date=${day}T12:00:00Z`] : []));
  return git(folder, 'rev-parse', 'HEAD');
}
