// Finds the versions that a release's dependencies had on the day of the release. The result is a list of constraints, which
// pip and uv both accept. uv's own --exclude-newer would also hold back the tools that build each dependency, and it
// refuses every file for which an index gives no upload time.
import { isAbsolute } from 'node:path';
import PQueue from 'p-queue';
import { InfrastructureError, InputError } from '../../core/errors.js';
import type { Repo } from '../../schema/subjects.js';
import { ReleaseHistory } from '../sources/release-history.js';
import type { ProjectFiles } from './pyproject.js';
import { pythonReleaseTime } from './python-version.js';

const DAY = 86_400_000;
/** These only run or build the tests. Their old versions do not work with the engine, or with a new Python. */
const TOOLS =
  /^(pytest(-(cov|xdist|timeout|forked|rerunfailures))?|pluggy|iniconfig|exceptiongroup|tomli|py|coverage|execnet|setuptools|wheel|pip)$/;
/** pytest 7.4.4 came out the day before. It is the last version that runs tests in the style of nose. */
const OLDEST_TOOLS = Date.parse('2024-01-01');

/** The name and version under which the repository was published, if it is a release. */
function releaseOf(repo: Repo, files: ProjectFiles): (string | undefined)[] {
  if (repo.origin.startsWith('pypi:')) return repo.origin.slice('pypi:'.length).split('==');
  if (files.has('PKG-INFO'))
    return ['Name', 'Version'].map(
      (key) => new RegExp(`^${key}: *(\\S+)`, 'm').exec(files.text('PKG-INFO'))?.[1],
    );
  // A folder may be a private project, whose name on the index belongs to somebody else.
  return isAbsolute(repo.origin)
    ? []
    : [repo.origin.replace(/^.*[/:]|\.git$/g, ''), repo.version ?? undefined];
}

export class ReleaseDate {
  readonly #histories = new Map<string, ReleaseHistory>();

  private constructor(
    /** The end of the release's day. */
    readonly time: number,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Returns undefined if the repository is not a release, and `unknown` if the index does not give its upload time. */
  static async of(
    repo: Repo,
    files: ProjectFiles,
    signal?: AbortSignal,
  ): Promise<ReleaseDate | 'unknown' | undefined> {
    const [name, version] = releaseOf(repo, files);
    if (!name || !version) return undefined;
    const history = await historyOf(name, signal).catch((error: unknown) => {
      // A package came from pip's index, so a failure to reach that index will pass, and the next command tries again.
      // Other repositories may be installed through uv's own settings, on a machine that never reaches it.
      if (repo.origin.startsWith('pypi:') || !(error instanceof InfrastructureError)) throw error;
    });
    const time = history?.timeOf(version);
    return time ? new ReleaseDate(Math.floor(time / DAY + 1) * DAY, signal) : 'unknown';
  }

  get day(): string {
    return new Date(this.time - DAY).toISOString().slice(0, 10);
  }

  /** Reads the upload times of these packages. Returns whether some of them were not yet known. */
  async learn(names: string[]): Promise<boolean> {
    const fresh = [...new Set(names)].filter((name) => !this.#histories.has(name));
    await new PQueue({ concurrency: 8 }).addAll(
      fresh.map((name) => async () => this.#histories.set(name, await historyOf(name, this.signal))),
    );
    return fresh.length > 0;
  }

  #timeFor(name: string, python: string): number {
    return TOOLS.test(name) ? Math.max(this.time, OLDEST_TOOLS, pythonReleaseTime(python)) : this.time;
  }

  /** Whether a version of a known package came out too late. */
  isNewer(name: string, version: string, python: string): boolean {
    return (this.#histories.get(name)?.timeOf(version) ?? 0) >= this.#timeFor(name, python);
  }

  /** The constraints for the known packages. A package that did not yet exist gets none. */
  limits(python: string): Map<string, string[]> {
    const limits = new Map<string, string[]>();
    for (const [name, history] of this.#histories) {
      const last = history.lastBefore(this.#timeFor(name, python)) ?? '';
      const [, numbers, rest = ''] = /^(\d+(?:\.\d+)*)([^!]*)$/.exec(last) ?? [];
      if (!numbers || (name === 'pytest' && Number.parseInt(numbers, 10) < 7)) continue;
      // A constraint that names a pre-release would let the installer choose pre-releases.
      limits.set(name, [/^(\.?post\d+)?$/.test(rest) ? `${name}<=${last}` : `${name}<${numbers}`]);
    }
    return limits;
  }
}

/** An index may refuse to list a package that it does not have. That package then has no dates. */
function historyOf(name: string, signal?: AbortSignal): Promise<ReleaseHistory> {
  return ReleaseHistory.of(name, signal).catch((error: unknown) => {
    if (error instanceof InputError) return new ReleaseHistory([]);
    throw error;
  });
}
