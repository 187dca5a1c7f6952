// Exports instances in SWE-smith's format.
import { renameSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';
import { shellWord } from '../core/wording.js';
import { writeUserParquet } from '../db/user-parquet.js';
import { namedSet, setWithProblems } from '../pipeline/select/sets.js';
import { draftPath, writeAtomically } from '../store/atomic.js';
import { CARD, INNER_BUNDLE, writeManifest, writeRecords } from '../store/bundle.js';
import { prepareOutput, reposFolders, writeUnnamed } from '../store/outputs.js';
import type { Workspace } from '../store/workspace.js';
import { withPublicCopy } from './bundle/public-copy.js';
import { type Card, commandsToRun, datasetCard } from './dataset-card.js';
import type { Exported, Exporter, ExportRequest } from './format.js';
import { instancesOf, notesOnPatches } from './instances.js';
import { asJsonLines, writeFolder, writeInto } from './layout.js';
import {
  idleRepos,
  notesOnIdle,
  notesOnRepos,
  problemsOfSet,
  type SetProblem,
  writeRepos,
} from './set-problems.js';

/** All instances are in one file, so it has one split. */
function splitOfAll(problems: SetProblem[]): string {
  const [only, other] = new Set(problems.map(({ row }) => row.split));
  return other === undefined ? String(only ?? 'train') : 'mixed';
}

/** `request` reads the public copy of the set, and `home` is the user's workspace. */
async function writeInstances(request: ExportRequest, home: Workspace): Promise<Exported> {
  const { workspace } = request.stage;
  const problems = await problemsOfSet(request);
  const { columns, instances } = instancesOf(workspace, problems);
  const cardOf = (data: string, rest: Pick<Card, 'repos' | 'usage' | 'idle'>): string =>
    datasetCard(workspace, {
      title: request.set,
      sets: [namedSet(workspace, request.set)],
      problems,
      configs: { default: { [splitOfAll(problems)]: data } },
      ...rest,
    });
  const notes = [
    ...notesOnPatches(instances, 'Use --format harbor, which keeps every byte.'),
    ...notesOnRepos(workspace, problems),
  ];
  const { dir, name, ext } = parse(resolve(request.out));
  const [beside, inside] = reposFolders(name);
  if (!/^\.(jsonl|parquet)$/i.test(ext)) {
    const idle = idleRepos(workspace, problems);
    await writeFolder(request.out, async (folder) => {
      writeInto(folder, 'instances.jsonl', asJsonLines(instances));
      await writeUserParquet(join(folder, 'instances.parquet'), columns, instances);
      writeInto(
        folder,
        CARD,
        cardOf('instances.parquet', { repos: inside, idle, usage: commandsToRun([shellWord(request.set)]) }),
      );
      writeRepos(join(folder, inside), problems);
      await writeRecords(join(folder, INNER_BUNDLE), workspace);
      writeManifest(join(folder, INNER_BUNDLE), { [request.set]: problems.length });
    });
    return {
      paths: [resolve(request.out)],
      problems: problems.length,
      notes: [...notes, ...notesOnIdle(idle)],
    };
  }
  const path = prepareOutput(request.out);
  await writeFolder(join(dir, beside), (folder) => writeRepos(folder, problems));
  if (/jsonl/i.test(ext)) writeAtomically(path, asJsonLines(instances));
  else {
    const draft = draftPath(path);
    await writeUserParquet(draft, columns, instances);
    renameSync(draft, path);
  }
  const card = writeUnnamed(home, join(dir, `${name}.card.md`), cardOf(basename(path), { repos: beside }));
  return {
    paths: [path, card.path, join(dir, beside)],
    problems: problems.length,
    notes: [...notes, ...card.notes],
  };
}

export const exportSweSmith: Exporter = async (request) => {
  const { workspace } = request.stage;
  const set = await setWithProblems(workspace, request.set);
  return withPublicCopy(request.stage, [set], undefined, async (stage, notes) => {
    const exported = await writeInstances({ ...request, stage }, workspace);
    return { ...exported, notes: [...notes, ...exported.notes] };
  });
};
