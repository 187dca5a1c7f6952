// The locations that the user gives for the repositories that a file names.
import { InputError } from '../../core/errors.js';
import { readRepoList } from '../../repos/repo-list.js';
import type { RepoRequest } from '../../repos/request.js';

export interface RepoMapOptions {
  /** A source for each repository's name or URL in the file: a folder, `URL[@rev]` or `pypi:NAME==VERSION`. */
  repos?: Record<string, string> | undefined;
  /** A repos.toml that uses the same repository names as the imported file. It can also give settings. */
  from?: string | undefined;
}

/** The last part of a URL or a path, or a package's name. */
export const projectOf = (source: string): string =>
  source
    .replace(/^pypi:\s*|\s*==.*$/gi, '')
    .replace(/(\.git)?(@[^/]*)?[\\/]*$/, '')
    .split(/[\\/:]/)
    .at(-1) ?? '';

const keyOf = (name: string): string => name.toLowerCase().replace(/(\.git)?\/*$/, '');

export class RepoMap {
  private readonly requests = new Map<string, RepoRequest>();
  private readonly flagged: string[];

  constructor({ repos = {}, from }: RepoMapOptions) {
    for (const request of from === undefined ? [] : readRepoList(from))
      this.requests.set(keyOf(request.name ?? projectOf(request.source)), request);
    for (const [name, source] of Object.entries(repos)) this.requests.set(keyOf(name), { source });
    this.flagged = Object.keys(repos);
  }

  find(...names: string[]): RepoRequest | undefined {
    return names.map((name) => this.requests.get(keyOf(name))).find(Boolean);
  }

  /** Refuses a name that is not in the file. After a misspelling, we would download the repository without warning. */
  checkAgainst(names: string[]): void {
    const known = new Set(names.map(keyOf));
    const stray = this.flagged.find((name) => !known.has(keyOf(name)));
    if (stray === undefined) return;
    const some = [...new Set(names.filter((name) => name && !name.includes(':')))].slice(0, 12).join(', ');
    throw new InputError(
      `--repo names "${stray}", which is not in the file. Use one of: ${some}. Nothing was imported.`,
    );
  }
}
