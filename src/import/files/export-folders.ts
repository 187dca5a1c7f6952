// Finds the files to read in a folder that `export` wrote.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { counted } from '../../core/wording.js';
import { INNER_BUNDLE, MANIFEST } from '../../store/bundle.js';
import { isFolder } from '../results/folders.js';
import { faultIn } from './fault.js';

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
const namesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== '__MACOSX')
    .sort();

/** A bundle that has lost its list of files is still a bundle, so that the error can name that file. */
const isBundle = (folder: string): boolean =>
  isFile(join(folder, MANIFEST)) || isFile(join(folder, 'records', 'set.jsonl'));

/** Unpacking an archive often adds a folder around its content. */
function unwrapped(folder: string): string {
  const [only, other] = namesIn(folder);
  return only && !other && isBundle(join(folder, only)) ? join(folder, only) : folder;
}

export interface ProblemSource {
  path: string;
  isBundle: boolean;
}

const idsIn = (path: string): Set<string> =>
  new Set(
    Array.from(
      readFileSync(path, 'latin1').matchAll(/"instance_id":\s*"([^"]*)"/g),
      ([, id]) => id as string,
    ),
  );

/** The bundle inside a SWE-smith export has every problem, so it is wrong for a file that has been filtered. */
function checkUnfiltered(instances: string, bundle: string): void {
  const card = isFile(join(bundle, MANIFEST)) ? readFileSync(join(bundle, MANIFEST), 'utf8') : '';
  const exported = /"sets":\s*\{\s*".*":\s*(\d+)\s*\}/.exec(card)?.[1];
  if (exported === undefined || !isFile(instances) || idsIn(instances).size === Number(exported)) return;
  throw faultIn(
    instances,
    `it has ${counted(idsIn(instances).size, 'instance')}, and ${exported} were exported. To import all the exported problems, name the folder ${bundle}. To import this file's instances for analysis, name this file.`,
  );
}

/** With `asTasks`, a SWE-smith export gives its instances instead of its bundle. */
export function problemSourcesIn(given: string, asTasks: boolean): ProblemSource[] {
  if (
    basename(given) === MANIFEST &&
    isFile(given) &&
    readFileSync(given, 'latin1').includes('"breakpoint_bundle"')
  )
    return [{ path: dirname(given), isBundle: true }];
  if (!isFolder(given)) return [{ path: given, isBundle: false }];
  const folder = unwrapped(given);
  if (isBundle(folder)) return [{ path: folder, isBundle: true }];
  const [inner, instances] = [join(folder, INNER_BUNDLE), join(folder, 'instances.jsonl')];
  if (isBundle(inner) && !asTasks) {
    checkUnfiltered(instances, inner);
    return [{ path: inner, isBundle: true }];
  }
  // An export to a file puts NAME.repos beside it. The user may name that folder, or the folder that holds both.
  const copies = /\.repos$/.test(resolve(folder))
    ? [resolve(folder)]
    : namesIn(folder).map((name) => join(folder, name));
  const stems = [
    join(folder, 'instances'),
    ...copies.flatMap((path) => /^(.+)\.repos$/.exec(path)?.[1] ?? []),
  ];
  const files = stems.flatMap(
    (stem) => ['.jsonl', '.json', '.parquet', ''].map((end) => stem + end).find(isFile) ?? [],
  );
  if (files.length > 0) return [...new Set(files)].map((path) => ({ path, isBundle: false }));
  const isHarbor = namesIn(folder).some((name) => isFile(join(folder, name, 'task.toml')));
  const cause = isHarbor
    ? 'it holds Harbor tasks, which cannot be imported. To move a set to another workspace, export it with --format bundle.'
    : summariesIn(folder).length > 0
      ? 'it holds results, not problems. Use "breakpoint import results".'
      : `this folder has no ${MANIFEST}, and no file of problems that "export" wrote. Name a bundle's folder, or a file of problems.`;
  throw faultIn(given, cause);
}

/** The format `samples` has one summary, or a subfolder with a summary for each run. */
function summariesIn(folder: string): string[] {
  const isRun = (place: string): boolean =>
    ['summary.json', 'patch_hash_to_patch.json'].every((name) => isFile(join(place, name)));
  const places = isRun(folder)
    ? [folder]
    : namesIn(folder)
        .map((name) => join(folder, name))
        .filter(isRun);
  return places.map((place) => join(place, 'summary.json'));
}

/** Any path that is not an exported folder is returned as it is. */
export function exportedResultsIn(given: string): string[] {
  if (!isFolder(given)) return [given];
  if (isBundle(unwrapped(given)) || isBundle(join(given, INNER_BUNDLE)))
    throw faultIn(
      given,
      'it holds problems. "breakpoint import problems" imports them, with any results that the folder has.',
    );
  const summaries = summariesIn(given);
  return summaries.length > 0 ? summaries : [given];
}
