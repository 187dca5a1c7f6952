// A bundle may come from a stranger, whose hashes prove nothing. So we check every value that later becomes a path, a
// program or an argument outside the sandbox, and that each record belongs to the bundle's own sets.
import { join, posix } from 'node:path';
import { checkName } from '../../core/checks.js';
import { InputError, messageOf } from '../../core/errors.js';
import { publicOrigin, UNPUBLISHED_ORIGIN } from '../../repos/origin.js';
import { readSnapshot } from '../../repos/tree.js';
import { ANALYSIS_TABLES } from '../../schema/analysis.js';
import { isColumnName } from '../../schema/own-column.js';
import { referenceFinder } from '../../schema/references.js';
import type { SnapshotEntry } from '../../schema/repo.js';
import { RECORD_SCHEMAS, type RecordBody } from '../../schema/subjects.js';
import { TRACE_TABLES } from '../../schema/trace.js';
import { BUNDLED_KINDS, type BundledKind, recordsFile } from '../../store/bundle.js';
import { blobKey } from '../../store/shared/transfer.js';
import { faultIn } from '../files/fault.js';
import { type Bundle, isPlainPath } from './read-bundle.js';

/** Says what is wrong with a record, if anything is. */
type Check<K extends BundledKind> = (
  body: RecordBody<K>,
  id: string,
  bundle: Bundle,
) => string | false | undefined;

const quoted = (text: string): string => JSON.stringify(text.slice(0, 200));

/** git runs outside the sandbox in a copy of the repository, and would obey the settings in a folder `.git`. */
const isInRepo = (path: string): boolean => isPlainPath(path) && !/(^|\/)\.git(\/|$)/i.test(path);

function outsideIn(paths: string[]): string | undefined {
  const path = paths.find((one) => !isInRepo(one));
  return path === undefined ? undefined : `the path ${quoted(path)} is not a file of the repository`;
}

function faultInFiles(entries: SnapshotEntry[], bundle: Bundle): string | undefined {
  // Some file systems ignore case.
  const keyOf = (path: string): string => path.normalize().toLowerCase();
  const links = entries.filter(({ type }) => type === 'link');
  for (const link of links) {
    const target = bundle.blob(link.content).toString();
    const reached = posix.join(posix.dirname(link.path), target);
    // ".." after another link could lead anywhere, so the target must be in its shortest form.
    if (posix.isAbsolute(target) || posix.normalize(target) !== target || /^\.\.(\/|$)/.test(reached))
      return `the link ${quoted(link.path)} leads out of the repository`;
    const through = entries.find(
      (other) => other !== link && `${keyOf(other.path)}/`.startsWith(`${keyOf(link.path)}/`),
    );
    if (through) return `the path ${quoted(through.path)} goes through a link`;
  }
  return outsideIn(entries.map(({ path }) => path));
}

const strayTable = (tables: object | undefined, allowed: string[]): string | undefined => {
  const name = Object.keys(tables ?? {}).find((one) => !allowed.includes(one));
  return name === undefined ? undefined : `it has an unknown table, ${quoted(name)}`;
};

const strayEnvironment = (id: string, { records }: Bundle): string | false =>
  ![...records.repo.values()].some(({ environment_id }) => environment_id === id) &&
  'it belongs to no repository of the bundle';

const CHECKS: { [K in BundledKind]?: Check<K> } = {
  repo(repo, _id, bundle) {
    const { name, origin, commit, settings } = repo;
    checkName(name, 'repository');
    if (origin !== UNPUBLISHED_ORIGIN && !publicOrigin(repo))
      return `its origin ${quoted(origin)} is neither a package nor a git URL`;
    if (commit !== null && !/^[0-9a-f]+$/.test(commit)) return `${quoted(commit)} is not a commit`;
    if (settings.python !== null && !/^\d+\.\d+$/.test(settings.python))
      return `${quoted(settings.python)} is not a version of Python`;
    const folders = [...repo.code_paths, ...repo.import_roots].filter((path) => path !== '' && path !== '.');
    return (
      outsideIn([...folders, ...repo.source_files]) ??
      faultInFiles(readSnapshot(bundle.blob(repo.snapshot)), bundle)
    );
  },
  environment({ python_version, frozen, local_packages = [] }, id, bundle) {
    if (!/^\d+\.\d+\.\d[\w+]*$/.test(python_version))
      return `${quoted(python_version)} is not a version of Python`;
    const pin = frozen.find(
      (one) => !/^[A-Za-z0-9][\w.-]*(==[\w.!+-]+| @ (\w+\+)?(https?|ssh|git):\/\/\S+)$/.test(one),
    );
    if (pin !== undefined) return `${quoted(pin)} is not a pinned package`;
    return outsideIn(local_packages) ?? strayEnvironment(id, bundle);
  },
  baseline: (_body, id, bundle) => strayEnvironment(id, bundle),
  analysis: ({ tables }) => strayTable(tables, Object.keys(ANALYSIS_TABLES)),
  trace: ({ tables }) => strayTable(tables, Object.keys(TRACE_TABLES)),
  result_import: ({ tables, set_name }, _id, { manifest }) =>
    strayTable(tables, ['imported_results']) ??
    (!Object.hasOwn(manifest.sets, set_name) && 'it belongs to no set of the bundle'),
  candidate({ repo_id, environment_id, targets, dropped = [], edits, shown_tests }, _id, { records }) {
    if (records.repo.get(repo_id)?.environment_id !== environment_id)
      return 'it does not have the environment of its repository';
    if (!records.baseline.has(environment_id) || !records.environment.has(environment_id))
      return 'its environment is not in the bundle';
    return outsideIn([...targets, ...dropped, ...edits, ...shown_tests].map(({ path }) => path));
  },
  set({ name, holds, tables, frozen_columns = [] }, _id, { manifest }) {
    checkName(name, 'set');
    if (holds === 'tasks' || !Object.hasOwn(manifest.sets, name))
      return `the bundle does not list the set ${quoted(name)}`;
    const column = frozen_columns.find((one) => !isColumnName(one.name));
    return column
      ? `${quoted(column.name)} is not a name for a column`
      : strayTable(tables, ['frozen_values']);
  },
  run: ({ name }) => void checkName(name, 'run'),
};

/** Whether the bundle has what a field refers to. */
function holdings({ records, manifest }: Bundle): (kind: string, id: string) => boolean {
  const repos = [...records.repo.values()];
  const named: Record<string, Set<string>> = {
    source: new Set(repos.map(({ source_id }) => source_id)),
    environment: new Set(repos.map(({ environment_id }) => environment_id)),
    'set name': new Set([...records.set.values()].map(({ name }) => name)),
    attempt: new Set(
      [...records.run.values()].flatMap(({ plan }) => plan.map(({ attempt_id }) => attempt_id)),
    ),
  };
  return (kind, id) =>
    kind === 'blob'
      ? Object.hasOwn(manifest.files, blobKey(id))
      : ((named[kind] ?? records[kind as BundledKind])?.has(id) ?? true);
}

export function checkRecords(bundle: Bundle): void {
  const has = holdings(bundle);
  for (const kind of BUNDLED_KINDS) {
    const find = referenceFinder(RECORD_SCHEMAS[kind], () => true);
    for (const [id, body] of bundle.records[kind]) {
      let fault: ReturnType<Check<BundledKind>>;
      try {
        const lost = find?.({ ...body, id }, bundle.blob).find((one) => !has(one.kind, one.id));
        fault = lost
          ? `the bundle does not have the ${lost.kind} ${lost.id} that it refers to`
          : (CHECKS[kind] as Check<BundledKind> | undefined)?.(body, id, bundle);
      } catch (error) {
        if (error instanceof InputError && error.message.endsWith('Nothing was imported.')) throw error;
        fault = messageOf(error).replace(/\.$/, '');
      }
      if (fault)
        throw faultIn(
          join(bundle.folder, recordsFile(kind)),
          `the record ${id} cannot be used: ${fault}. Ask the bundle's author to export it again.`,
        );
    }
  }
}
