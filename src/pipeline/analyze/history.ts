import { ensureHistory, type History } from '../../repos/history/read-history.js';
import type { Repo } from '../../schema/subjects.js';
import { notify, type Stage } from '../stage.js';

/** Reads the history unless it is stored, and tells the user what it leaves unknown. */
export async function historyOf(stage: Stage, repo: Repo): Promise<History | undefined> {
  const history = await ensureHistory(stage, repo);
  const none = `There is no history, because git tracks no files in ${repo.origin}. Add the project as a git checkout, by its git URL, or as pypi:NAME==VERSION.`;
  for (const note of history?.notes ?? [none]) notify(stage, `${repo.name}: ${note}`);
  return history;
}
