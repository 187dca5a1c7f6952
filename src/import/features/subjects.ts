// Finds the function, problem or agent that each row of a table of features describes.
import { posix } from 'node:path';
import { groupBy } from '../../core/collections.js';
import { snakeCase } from '../../core/snake-case.js';
import { someNames } from '../../core/wording.js';
import type { Connection } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import type { OwnSubject } from '../../schema/own-column.js';
import { faultIn } from '../files/fault.js';
import type { Grid } from '../tables/grid.js';

export interface KnownSubject {
  subject_id: string;
  source_id?: string;
  code_hash?: string | null;
}

export interface Keys {
  subject: OwnSubject;
  /** The position of each key column in the grid. */
  at: Map<string, number>;
  /** The key columns that a subject must match. */
  required: string[];
}

const HEADERS: Record<string, RegExp> = {
  problem_id: /^(problem|instance|task)_id$/,
  function_id: /^function_id$/,
  agent: /^agent$/,
  repo: /^repo(sitory)?$/,
  path: /^(path|file|file_path)$/,
  qualname: /^(qualname|qualified_name)$/,
  start_line: /^start_line$/,
  ordinal: /^ordinal$/,
  set_name: /^set_name$/,
};

const KNOWN: Record<OwnSubject, string> = {
  functions: `SELECT function_id AS subject_id, function_id, r.name AS repo, f.path, f.qualname, f.start_line, f.ordinal, r.source_id, md5(s.source) AS code_hash
    FROM stored.current_repos r JOIN stored.functions f USING (analysis_id) LEFT JOIN stored.function_source s USING (analysis_id, function_id)`,
  problems: `SELECT problem_id AS subject_id, problem_id FROM (
    SELECT problem_id FROM stored.set_problems UNION SELECT problem_id FROM stored.current_tasks
    UNION SELECT problem_id FROM stored.imported_results)`,
  agents: `SELECT agent AS subject_id, agent FROM (SELECT spec AS agent FROM stored.runs UNION SELECT agent FROM stored.imported_results)`,
};

const keyNamed = (header: string): string | undefined =>
  Object.keys(HEADERS).find((key) => HEADERS[key]?.test(snakeCase(header)));

export const hasKey = (header: string[]): boolean =>
  header.some((cell) => /_id$|^agent$|^qualname$/.test(keyNamed(cell) ?? ''));

export function keysOf({ file, header }: Grid): Keys {
  const at = new Map<string, number>();
  for (const [position, cell] of header.entries()) {
    const key = keyNamed(cell);
    if (key && (!at.has(key) || key === snakeCase(cell))) at.set(key, position);
  }
  const [id] = ['problem_id', 'function_id', 'qualname'].filter((key) => at.has(key));
  const agent = at.get('agent');
  if (id && agent !== undefined)
    throw faultIn(
      file,
      `it has both the columns agent and ${id}, so its rows describe attempts. Import attempts with "breakpoint import results", or remove one of the two columns.`,
    );
  if (agent !== undefined) return { subject: 'agents', at: new Map([['agent', agent]]), required: ['agent'] };
  if (!id)
    throw faultIn(
      file,
      `no column says what its rows describe. Add function_id, problem_id or agent, or the three columns repo, path and qualname. The columns are ${someNames(header)}.`,
    );
  const required = id === 'qualname' ? ['repo', 'path', 'qualname'].filter((key) => at.has(key)) : [id];
  return { subject: id === 'problem_id' ? 'problems' : 'functions', at, required };
}

function comparable(key: string, value: unknown): string {
  const text = String(value).trim().normalize('NFC');
  return key === 'path' ? posix.normalize(text.replaceAll('\\', '/')) : text;
}

/** For each row, the subjects that it matches. `ordinal` and `start_line` only choose among functions of one name. */
export async function matchesOf(index: Connection, grid: Grid, keys: Keys): Promise<KnownSubject[][]> {
  const known = await rowsOf<KnownSubject & Record<string, unknown>>(index, KNOWN[keys.subject]);
  const keyOf = (partOf: (key: string) => unknown): string =>
    keys.required.map((key) => comparable(key, partOf(key))).join('\n');
  const byKey = groupBy(known, (subject) => keyOf((key) => subject[key]));
  return grid.rows.map((row) => {
    const cell = (key: string): string | undefined => row[keys.at.get(key) ?? -1];
    const found = byKey.get(keyOf(cell)) ?? [];
    const chooser = ['ordinal', 'start_line'].find(cell);
    const chosen =
      chooser && found.length > 1 ? found.filter((one) => one[chooser] === Number(cell(chooser))) : [];
    return chosen.length ? chosen : found;
  });
}
