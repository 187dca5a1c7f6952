// The variables that a user names for their own agent.
import { holdsKey } from '../../core/secrets.js';

/**
 * The values that go into an attempt's id, because a variable may select the model. Keys are left out because they may
 * be replaced during a run, and PATH is left out because it differs between terminals.
 */
export function valuesForId(names: string[]): [string, string | undefined][] {
  return names.filter((name) => !holdsKey(name) && name !== 'PATH').map((name) => [name, process.env[name]]);
}
