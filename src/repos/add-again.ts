import { shellWord } from '../core/wording.js';
import type { Repo } from '../schema/subjects.js';

/** The command that adds the same content under the same name, with other settings. */
export function addAgain({ origin, commit, name }: Repo, flags: string): string {
  const source = commit && !origin.startsWith('/') ? `${origin}@${commit}` : origin;
  return `breakpoint add ${shellWord(source)} --name ${shellWord(name)} ${flags}`;
}
