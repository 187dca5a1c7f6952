// The variables that a user names for their own agent.
import { holdsKey } from '../../core/secrets.js';

/** For an attempt's id, since a variable may choose the model. A key may be replaced within a run, and PATH differs by terminal. */
export function valuesForId(names: string[]): [string, string | undefined][] {
  return names.filter((name) => !holdsKey(name) && name !== 'PATH').map((name) => [name, process.env[name]]);
}
