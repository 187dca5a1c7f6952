// Exports a bundle: one folder that Hugging Face's `datasets` loads, and that `import problems` restores whole.
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { create } from 'tar';
import { groupBy, tally } from '../../core/collections.js';
import { withScratchFolder } from '../../core/scratch.js';
import { readRows, withIndex } from '../../db/read.js';
import { writeUserParquet } from '../../db/user-parquet.js';
import { namedSet, problemSets } from '../../pipeline/select/sets.js';
import type { Stage } from '../../pipeline/stage.js';
import { writeManifest, writeRecords } from '../../store/bundle.js';
import { folderName } from '../../store/outputs.js';
import { describe } from '../../study/expressions.js';
import { type DataFiles, datasetCard } from '../dataset-card.js';
import type { Exported, Exporter, ExportRequest } from '../format.js';
import { instancesOf, notesOnPatches } from '../instances.js';
import { checkReplaceable, writeFolder } from '../layout.js';
import {
  idleRepos,
  notesOnIdle,
  notesOnRepos,
  problemsOfSet,
  reposOf,
  type SetProblem,
} from '../set-problems.js';
import { bundleSections } from './card-sections.js';
import { withPublicCopy } from './public-copy.js';

type Row = Record<string, unknown>;

const RESULT_COLUMNS = `run VARCHAR, agent VARCHAR, attempt_id VARCHAR, problem_id VARCHAR, split VARCHAR, mode VARCHAR, sample INT,
  status VARCHAR, solved BOOLEAN, score DOUBLE, held_out_score DOUBLE, failure_kind VARCHAR, is_adaptive BOOLEAN,
  grader_version INT, input_tokens BIGINT, output_tokens BIGINT, cost DOUBLE`;

/** Writes a Parquet file for each split. `unsplit` names the split of the rows that have none. */
async function writeSplits(
  folder: string,
  name: string,
  columns: string,
  rows: Row[],
  unsplit: string,
): Promise<DataFiles> {
  mkdirSync(join(folder, name));
  const files: DataFiles = {};
  for (const [split, own] of groupBy(rows, (row) =>
    row.split === 'train' || row.split === 'test' ? row.split : unsplit,
  )) {
    files[split] = `${name}/${split}.parquet`;
    await writeUserParquet(join(folder, name, `${split}.parquet`), columns, own);
  }
  return files;
}

/** The code for readers who do not use the workbench. An archive keeps its links and run bits on any host. */
async function writeArchives(folder: string, problems: SetProblem[]): Promise<void> {
  mkdirSync(folder);
  for (const { name, tree } of reposOf(problems)) {
    await withScratchFolder(async (cwd) => {
      tree.writeTo(join(cwd, folderName(name)));
      const file = join(folder, `${folderName(name)}.tar.gz`);
      create({ cwd, file, sync: true, gzip: true, portable: true, mtime: new Date('2020-01-01T00:00:00Z') }, [
        `./${folderName(name)}`,
      ]);
    });
  }
}

async function writeBundle(
  request: ExportRequest,
  copy: Stage,
  names: string[],
  hasResults: boolean,
): Promise<Exported> {
  const { workspace } = copy;
  const problems: SetProblem[] = [];
  for (const set of names) problems.push(...(await problemsOfSet({ ...request, stage: copy, set })));
  const features = await withIndex(workspace, async (index) => (await describe(index, 'problems')).columns);
  const { columns, instances } = instancesOf(workspace, problems, features);
  const results = hasResults
    ? await readRows<Row>(
        workspace,
        `SELECT ${RESULT_COLUMNS.replace(/ [A-Z]+/g, '')} FROM results ORDER BY run, problem_id, mode, sample`,
      )
    : [];
  const unsplit = problems.some(({ row }) => row.split) ? 'other' : 'train';
  const idle = idleRepos(workspace, problems);
  let hash = '';
  await writeFolder(request.out, async (folder) => {
    await writeRecords(folder, workspace);
    await writeArchives(join(folder, 'repos'), problems);
    const configs = {
      default: await writeSplits(folder, 'data', columns, instances, unsplit),
      ...(results.length > 0 && {
        results: await writeSplits(folder, 'results', RESULT_COLUMNS, results, unsplit),
      }),
    };
    const sets = names.map((name) => namedSet(workspace, name));
    hash = writeManifest(folder, tally(problems.map(({ row }) => String(row.set_name))), (contentHash) =>
      datasetCard(workspace, {
        title: request.set,
        sets,
        problems,
        idle,
        configs,
        repos: 'repos',
        ...bundleSections(request.set, sets, contentHash, results.length),
      }),
    );
  });
  return {
    paths: [resolve(request.out)],
    problems: problems.length,
    ...(hasResults && { attempts: new Set(results.map(({ attempt_id }) => attempt_id)).size }),
    content_hash: hash,
    notes: [
      ...notesOnPatches(instances, 'They are whole when the bundle is imported.'),
      ...notesOnRepos(workspace, problems),
      ...notesOnIdle(idle),
    ],
  };
}

const exporter =
  (hasResults: boolean): Exporter =>
  async (request) => {
    const sets = await problemSets(request.stage.workspace, request.set);
    checkReplaceable(resolve(request.out));
    const names = sets.map(({ name }) => name);
    return withPublicCopy(request.stage, sets, hasResults ? request.runs : undefined, async (copy, notes) => {
      const exported = await writeBundle(request, copy, names, hasResults);
      return { ...exported, notes: [...notes, ...exported.notes] };
    });
  };

export const exportBundle = exporter(false);
export const exportBundleWithResults = exporter(true);
