// Chooses the code for each task of one repository. It uses the task's own commit if possible, or else a release.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { BreakpointError } from '../../core/errors.js';
import { withoutCredentials } from '../../core/wording.js';
import { notify, type Stage } from '../../pipeline/stage.js';
import { fetchSource } from '../../repos/sources/fetch.js';
import { checkOut, cloneGit, findCommit, parseGitUrl } from '../../repos/sources/git.js';
import { ReleaseHistory } from '../../repos/sources/release-history.js';
import { Tree } from '../../repos/tree.js';
import type { Repo } from '../../schema/subjects.js';
import type { Instance } from './instances.js';
import type { CodeSource } from './measured-code.js';

export interface CodeChoices {
  /** A folder, `URL[@rev]`, `pypi:NAME` or `pypi:NAME==VERSION`, from the user. */
  given: string | undefined;
  /** The copy of the repository that our export wrote next to the file. */
  copy: string | undefined;
  /** The workspace's repositories of that name. */
  added: Repo[];
  mayClone: boolean;
}

/** A string is the reason why no code was found. */
export type CodeOrReason = CodeSource | string;

async function atCommits(
  stage: Stage,
  url: string,
  scratch: string,
): Promise<(commit: string) => Promise<CodeSource | undefined>> {
  const folder = await cloneGit(url, scratch, stage.signal).catch((error: unknown) => {
    if (!(error instanceof BreakpointError)) throw error;
    notify(
      stage,
      `${withoutCredentials(url)} could not be cloned, so its tasks cannot be measured at their own commits.`,
    );
    return undefined;
  });
  return async (commit) => {
    const whole = folder && (await findCommit(folder, commit, stage.signal));
    if (!folder || !whole) return undefined;
    const fetch = (): Promise<string> => checkOut(folder, whole, stage.signal).then(() => folder);
    return { label: `commit ${whole}`, isExact: true, isFixed: true, fetch };
  };
}

function snapshotOf({ workspace }: Stage, repo: Repo): CodeSource {
  return {
    label: `snapshot ${repo.snapshot.slice(0, 20)}`,
    isExact: true,
    isFixed: true,
    async fetch(scratch) {
      Tree.open(workspace, repo.snapshot).writeTo(scratch);
      return scratch;
    },
  };
}

const asGiven = (stage: Stage, source: string): CodeSource => ({
  label: existsSync(source) ? 'a local folder' : withoutCredentials(source),
  isExact: false,
  isFixed: /^pypi:/i.test(source),
  fetch: async (scratch) => (await fetchSource(source, scratch, stage.signal)).folder,
});

/** `scratch` holds the repository's clone. */
export function codeFinder(
  stage: Stage,
  repo: string,
  { given, copy, added, mayClone }: CodeChoices,
  scratch: string,
): (instance: Instance) => Promise<CodeOrReason> {
  const project = given === undefined ? repo.split('/').at(-1) : /^pypi:\s*([\w.-]+)\s*$/i.exec(given)?.[1];
  const checkout = given !== undefined && existsSync(join(given, '.git')) ? realpathSync(given) : undefined;
  const github = mayClone && /^[\w.-]+\/[\w.-]+$/.test(repo) ? `https://github.com/${repo}.git` : undefined;
  const url = given === undefined ? github : (checkout ?? parseGitUrl(given)?.url);
  let commits: ReturnType<typeof atCommits> | undefined;
  let history: Promise<ReleaseHistory> | undefined;
  return async ({ commit, created }) => {
    const isAt = ({ commit: own, snapshot }: Repo): boolean =>
      commit !== null && commit.length >= 7 && [own, snapshot].some((hash) => hash?.startsWith(commit));
    if (copy && given === undefined) return { ...asGiven(stage, copy), isExact: true };
    const known = added.find(isAt);
    if (known) return snapshotOf(stage, known);
    if (url && commit) {
      commits ??= atCommits(stage, url, scratch);
      const exact = await (await commits)(commit);
      if (exact) return exact;
    }
    if (project === undefined) return asGiven(stage, given as string);
    if (created === null)
      return `its commit is out of reach, and it has no date by which to choose a release of ${project}`;
    history ??= ReleaseHistory.of(project, stage.signal);
    const version = (await history).lastBefore(created);
    return version
      ? asGiven(stage, `pypi:${project}==${version}`)
      : `its commit is out of reach, and the package index shows no dated release of ${project} before it`;
  };
}
