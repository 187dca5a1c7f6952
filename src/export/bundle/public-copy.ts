// Copies sets into a temporary workspace that has nothing private. Every file of a bundle is then written from that
// copy, so no file can depend on the rest of the author's workspace.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { omit } from '../../core/collections.js';
import { withScratchFolder } from '../../core/scratch.js';
import { putTables } from '../../db/parquet.js';
import { withIndex } from '../../db/read.js';
import type { Stage } from '../../pipeline/stage.js';
import { withheldFrom } from '../../repos/snapshot.js';
import { putSnapshot, readSnapshot } from '../../repos/tree.js';
import { filledColumns } from '../../schema/result-import.js';
import { FROZEN_VALUES } from '../../schema/set.js';
import type { Stored } from '../../schema/subjects.js';
import { blobPath, putBlob, readBlob } from '../../store/blobs.js';
import { BUNDLED_KINDS, type BundleRecords, bundledId } from '../../store/bundle.js';
import { publish } from '../../store/records.js';
import { blobsIn } from '../../store/references.js';
import { Workspace } from '../../store/workspace.js';
import { indexesIn, portableEnvironment, portableRepo } from './portable-repo.js';
import { Privacy, type PrivateFacts } from './privacy.js';
import { addResults } from './result-records.js';
import { ownValuesOf, recordsOfSets, reserveOf } from './set-records.js';

function factsIn(workspace: Workspace, { repo, run, attempt, dataset }: BundleRecords): PrivateFacts {
  const repos = [...repo.values()];
  const agents = [...run.values()].map(({ agent }) => agent);
  const texts = (values: unknown[]): string[] => [
    ...new Set(values.filter((value) => typeof value === 'string')),
  ];
  return {
    origins: repos.map(({ origin }) => origin.replace(/^file:\/\//, '')).filter(isAbsolute),
    places: texts([
      workspace.root,
      ...repos.map(({ settings }) => settings.python),
      ...agents.flatMap(({ command }) => command?.mounts),
    ]),
    settings: texts([
      ...repos.flatMap(({ settings }) => [settings.install, settings.test_command]),
      ...agents.map(({ spec }) => spec),
    ]),
    servers: texts([
      ...repos.flatMap(({ settings }) => indexesIn(settings.install)),
      ...agents.flatMap(({ base_url, command }) => [base_url, ...(command?.hosts ?? [])]),
      ...[...attempt.values()].map(({ moved_to }) => moved_to),
      ...[...dataset.values()].map(({ settings }) => settings.base_url),
    ]),
    variables: [...repos.map(({ settings }) => settings), ...agents.map(({ command }) => command)].flatMap(
      (one) => one?.variables ?? [],
    ),
  };
}

/** The text that must stay as it is, each with a name for its place. */
function* publishedIn(records: BundleRecords, read: (hash: string) => Buffer): Generator<[string, string]> {
  for (const { name, snapshot, environment_id } of records.repo.values()) {
    for (const { path, content } of readSnapshot(read(snapshot)))
      yield [`${name}/${path}`, `${path}\n${read(content)}`];
    const graded =
      records.baseline.get(environment_id)?.tests.filter(({ status }) => status === 'passing') ?? [];
    yield [`the test ids of ${name}`, [name, ...graded.map(({ id }) => id)].join('\n')];
  }
  for (const { name } of records.set.values()) yield ["the set's name", name];
  for (const [id, { method, edits }] of records.candidate)
    if (method !== 'remove' && method !== 'mutate')
      for (const { content } of edits) yield [`the bug of problem ${id}`, read(content).toString()];
}

async function copySets(
  workspace: Workspace,
  copy: Workspace,
  sets: Stored<'set'>[],
  runs: string[] | undefined,
): Promise<string[]> {
  const put = (content: Buffer | string): string => putBlob(copy, content, { flush: false });
  const read = (hash: string): Buffer => readBlob(existsSync(blobPath(copy, hash)) ? copy : workspace, hash);
  return withIndex(workspace, async (index) => {
    const notes: string[] = [];
    const records = await recordsOfSets(workspace, index, sets);
    const imported = runs ? await addResults(workspace, index, records, runs, notes) : [];
    for (const [id, repo] of records.repo) {
      repo.withheld = withheldFrom(workspace, { ...repo, id });
      const entries = readSnapshot(read(repo.snapshot));
      repo.snapshot = putSnapshot(
        copy,
        entries.filter(({ path }) => !repo.withheld?.includes(path)),
      );
    }
    const privacy = new Privacy(factsIn(workspace, records));
    privacy.publish(publishedIn(records, read));

    for (const [id, repo] of records.repo) {
      const environment = records.environment.get(repo.environment_id);
      records.repo.set(id, portableRepo(repo, environment, privacy));
      if (environment)
        records.environment.set(repo.environment_id, portableEnvironment(environment, repo.name, privacy));
    }
    for (const history of records.history.values()) history.earlier = put('{}');
    for (const [id, set] of records.set) {
      const reserve = reserveOf(workspace, { ...set, id }, records);
      const { columns, values } = await ownValuesOf(index, set.name, reserve);
      records.set.set(id, {
        ...omit(set, 'frozen_columns', 'tables'),
        refill: set.refill && { ...set.refill, reserve: put(JSON.stringify(privacy.value(reserve))) },
        ...(columns.length > 0 && {
          frozen_columns: columns,
          tables: await putTables(
            copy,
            { frozen_values: FROZEN_VALUES },
            { frozen_values: privacy.value(values) },
          ),
        }),
      });
    }
    for (const [at, { record, rows }] of imported.entries()) {
      const hashes = rows.flatMap(({ transcript_blob }) => (transcript_blob ? String(transcript_blob) : []));
      const shown = new Map(hashes.map((hash) => [hash, put(privacy.content(read(hash)))]));
      const imported_results = privacy.value(rows, shown);
      const tables = await putTables(copy, { imported_results: filledColumns(rows) }, { imported_results });
      const transcripts = shown.size > 0 ? [...shown.values()] : undefined;
      records.result_import.set(String(at), { ...record, tables, transcripts });
    }

    const shownBlobs = new Map<string, string>();
    for (const kind of BUNDLED_KINDS) {
      const isFromAgent = kind === 'attempt' || kind === 'attempt_error';
      for (const [id, body] of records[kind]) {
        for (const hash of blobsIn(kind, body, read))
          if (!shownBlobs.has(hash))
            shownBlobs.set(hash, put(isFromAgent ? privacy.content(read(hash)) : read(hash)));
        const shown = privacy.value(body, shownBlobs);
        publish(copy, kind, bundledId(kind, id, shown), shown);
      }
    }
    return [...new Set([...notes, ...privacy.notes])];
  });
}

/** `runs` is undefined to leave out the results, and empty for all runs. `work` also gets notes for the user. */
export function withPublicCopy<T>(
  stage: Stage,
  sets: Stored<'set'>[],
  runs: string[] | undefined,
  work: (copy: Stage, notes: string[]) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (folder) => {
    const workspace = new Workspace(join(folder, 'workspace'));
    return work({ ...stage, workspace }, await copySets(stage.workspace, workspace, sets, runs));
  });
}
