// The index that a child process reads. One connection serves all its tasks, until there are new results.
import type { Connection } from '../../db/connection.js';
import { Snapshot } from '../../db/explorer/snapshot.js';
import { openResults } from '../../study/open-study.js';
import type { Results } from '../../study/study.js';

export interface Source {
  database: string | null;
  version: string;
}

interface OpenIndex {
  version: string;
  snapshot: Snapshot;
  index: Connection;
  results?: Results;
}

let opened: OpenIndex | undefined;

export async function open({ database, version }: Source): Promise<OpenIndex> {
  if (opened?.version === version) return opened;
  const snapshot = await Snapshot.open(database);
  opened?.index.closeSync();
  opened?.snapshot.retire();
  opened = { version, snapshot, index: await snapshot.connect() };
  return opened;
}

export async function resultsOf(source: OpenIndex): Promise<Results> {
  source.results ??= await openResults(source.index);
  return source.results;
}
