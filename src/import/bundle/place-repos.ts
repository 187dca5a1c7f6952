// Matches a bundle's repositories, environments and problems with those of the workspace.
import { omit } from '../../core/collections.js';
import { canonicalJson } from '../../core/hash.js';
import { minorOf } from '../../repos/environment/interpreter.js';
import { projectIn, publicOrigin } from '../../repos/origin.js';
import { withheldFrom } from '../../repos/snapshot.js';
import { readSnapshot } from '../../repos/tree.js';
import { repoId } from '../../schema/ids.js';
import type { RecordBody, Repo } from '../../schema/subjects.js';
import { readBlob } from '../../store/blobs.js';
import type { BundledKind, BundleRecords } from '../../store/bundle.js';
import { findRecord, listRecords } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { faultIn } from '../files/fault.js';
import type { Bundle } from './read-bundle.js';

type TheirRepo = RecordBody<'repo'>;

export const ELSEWHERE = 'Import the bundle into an empty workspace, with --workspace FOLDER.';

/** The id of a record of this kind that the workspace also has, with another `essence`. */
export function disagreeing<K extends BundledKind>(
  workspace: Workspace,
  records: BundleRecords,
  kind: K,
  essence: (body: RecordBody<K>) => unknown,
): string | undefined {
  for (const [id, theirs] of records[kind] as Map<string, RecordBody<K>>) {
    const ours = findRecord(workspace, kind, id);
    if (ours && canonicalJson(essence(ours) ?? null) !== canonicalJson(essence(theirs) ?? null)) return id;
  }
  return undefined;
}

function hasSameFiles(workspace: Workspace, ours: Repo, bundle: Bundle, theirs: TheirRepo): boolean {
  const withheld = withheldFrom(workspace, ours);
  const files = readSnapshot(readBlob(workspace, ours.snapshot)).filter(
    ({ path }) => !withheld.includes(path),
  );
  return canonicalJson(files) === canonicalJson(readSnapshot(bundle.blob(theirs.snapshot)));
}

/** Problems name their tests by position in the baseline, so they would silently mean other tests in another baseline. */
function checkSameEnvironments(workspace: Workspace, { folder }: Bundle, records: BundleRecords): void {
  const check = disagreeing(workspace, records, 'repo_check', ({ set_aside = [] }) =>
    set_aside.map(({ position }) => position),
  );
  const problem = disagreeing(workspace, records, 'candidate', ({ failing, held_out, edits }) => [
    failing,
    held_out,
    edits,
  ]);
  // A package from a private address has another form in a bundle.
  const direct = new Set(
    [...records.environment.keys()]
      .flatMap((id) => findRecord(workspace, 'environment', id)?.frozen ?? [])
      .flatMap((pin) => /^(\S+) @ /.exec(pin)?.[1] ?? []),
  );
  const differences = {
    'another version of Python or of a package': disagreeing(
      workspace,
      records,
      'environment',
      ({ python_version, frozen }) => [
        minorOf(python_version),
        frozen.filter((pin) => !direct.has(pin.split(/[ =]/)[0] as string)),
      ],
    ),
    'other passing tests':
      disagreeing(workspace, records, 'baseline', ({ tests }) =>
        tests.map(({ id, status }) => status === 'passing' && id),
      ) ?? records.repo_check.get(check ?? '')?.environment_id,
    [`other failing tests for the problem ${problem}`]: records.candidate.get(problem ?? '')?.environment_id,
  };
  for (const [what, id] of Object.entries(differences)) {
    const repo = [...records.repo.values()].find(({ environment_id }) => environment_id === id);
    if (repo)
      throw faultIn(
        folder,
        `the workspace has the repository "${repo.name}" with the same code and settings, but with ${what}. Their problems would have the same ids, and would be mixed. ${ELSEWHERE}`,
      );
  }
}

/** Leaves in `records` the repositories to store, and returns each repository's id in the workspace. */
export function placeRepos(
  workspace: Workspace,
  bundle: Bundle,
  records: BundleRecords,
  allowed: string[],
  notes: string[],
): Map<string, string> {
  checkSameEnvironments(workspace, bundle, records);
  const known = listRecords(workspace, 'repo');
  const ids = new Map<string, string>();
  const ofBundle = [...records.repo];
  records.repo.clear();
  for (const [id, theirs] of ofBundle) {
    const { name, environment_id, source_id, settings } = theirs;
    const namesakes = known.filter((ours) => ours.name === name);
    const twins = known.filter(
      (ours) => ours.id === id || ours.source_id === source_id || ours.environment_id === environment_id,
    );
    const origin = publicOrigin(theirs);
    const isSameProject =
      twins.length > 0
        ? twins.every((ours) => ours.name === name && hasSameFiles(workspace, ours, bundle, theirs))
        : namesakes.every((ours) => origin && projectIn(ours.origin) === projectIn(origin));
    if (!isSameProject)
      throw faultIn(
        bundle.folder,
        `the workspace already has a repository "${(twins[0] ?? theirs).name}" with other code, from ${(twins[0] ?? namesakes[0])?.origin}. ${ELSEWHERE}`,
      );
    const same =
      twins.find((ours) => ours.id === id) ?? twins.find((ours) => ours.environment_id === environment_id);
    const had = same?.settings.variables ?? [];
    const variables = (settings.variables ?? []).filter((one) => allowed.includes(one) || had.includes(one));
    const denied = (settings.variables ?? []).filter((one) => !variables.includes(one));
    if (denied.length > 0)
      notes.push(
        `${name}: its author passed these variables to it: ${denied.join(', ')}. If the tests need one of yours, import the bundle again with --env NAME.`,
      );
    if (same) {
      ids.set(id, same.id);
      if (same.has_imported_install && variables.length > had.length)
        records.repo.set(same.id, { ...omit(same, 'id'), settings: { ...same.settings, variables } });
      continue;
    }
    // The workspace's own revision of the project stays the current one.
    const revision = namesakes.length > 0 ? 0 : theirs.revision;
    ids.set(id, repoId(environment_id, revision));
    records.repo.set(repoId(environment_id, revision), {
      ...theirs,
      revision,
      has_imported_install: true,
      settings: { ...settings, variables: variables.length > 0 ? variables : undefined },
    });
    if (namesakes.length > 0)
      notes.push(
        `${name}: the workspace has this project with other code or settings. The imported problems use the bundle's copy, and the view functions still shows yours.`,
      );
    if (settings.install) notes.push(`${name}: its install line is: ${settings.install}`);
    if (settings.test_command) notes.push(`${name}: its test command is: ${settings.test_command}`);
  }
  return ids;
}
