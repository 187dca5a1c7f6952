import { renameSync, rmSync } from 'node:fs';
import type { Table } from '../../core/table.js';
import type { Connection } from '../../db/connection.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { type Params, runUserQuery, writeUserQuery } from '../../db/user-query.js';
import { draftPath } from '../../store/atomic.js';
import { prepareOutput } from '../../store/outputs.js';
import { outdatedIn } from '../analyze/outdated.js';
import { notify, openStage, type StageOptions } from '../stage.js';
import { filesReadBy, queryText } from './query-text.js';

export interface SqlOptions extends StageOptions {
  /** One SELECT, a file that holds one, or a name from queries/. */
  query: string;
  /** Values for the query's `$name` parameters. */
  params?: Params | undefined;
}

async function withQuery<T>(
  options: SqlOptions,
  run: (index: Connection, text: string, params: Params) => Promise<T>,
): Promise<T> {
  const stage = openStage(options);
  const text = queryText(options.query);
  const read = async (index: Connection): Promise<T> => {
    const interrupt = (): void => index.interrupt();
    stage.signal.addEventListener('abort', interrupt);
    const result = await run(index, text, options.params ?? {}).finally(() =>
      stage.signal.removeEventListener('abort', interrupt),
    );
    // Without these notices, the user could mistake an incomplete result for a complete one.
    if (!stage.workspace.exists())
      notify(stage, `There is no workspace at ${stage.workspace.root} yet, so every view is empty.`);
    const waiting = await rowsOf<{ name: string }>(
      index,
      'SELECT name FROM stored.current_repos WHERE analysis_id IS NULL ORDER BY 1',
    );
    if (waiting.length)
      notify(
        stage,
        `Not analysed yet: ${waiting.map(({ name }) => name).join(', ')}. Run "breakpoint analyze".`,
      );
    return result;
  };
  // Nearly always nothing is outdated, and then the index is opened only once.
  const first = await withIndex(stage.workspace, async (index) =>
    (await outdatedIn(index)).length ? undefined : [await read(index)],
  );
  if (first) return first[0] as T;
  await (await import('../analyze/analyze.js')).analyzeOutdated(stage);
  return withIndex(stage.workspace, read);
}

export function sql(options: SqlOptions): Promise<Table> {
  return withQuery(options, runUserQuery);
}

export async function sqlToParquet(
  options: SqlOptions & { out: string },
): Promise<{ path: string; rows: number }> {
  const path = prepareOutput(options.out, filesReadBy(options.query, options.params, options.out));
  const draft = draftPath(path);
  try {
    const rows = await withQuery(options, (index, text, params) =>
      writeUserQuery(index, text, params, draft),
    );
    renameSync(draft, path);
    return { path, rows };
  } finally {
    rmSync(draft, { force: true });
  }
}
