// When each version of a project was published, from the JSON form of the simple repository API.
import { PREFER_JSON } from './index-page.js';
import { listReleases } from './package-index.js';
import { compareVersions, hasSameNumbers } from './package-name.js';
import { readPipSettings } from './pip-settings.js';

interface Upload {
  version: string;
  time: number;
  isYanked: boolean;
}

export class ReleaseHistory {
  constructor(private readonly uploads: Upload[]) {}

  /** The history is empty if the index does not serve JSON, because we read the dates from the JSON. */
  static async of(name: string, signal?: AbortSignal): Promise<ReleaseHistory> {
    const files = await listReleases(name, { ...readPipSettings(), findLinks: [] }, signal, PREFER_JSON);
    const uploads = files.flatMap(({ version, uploadTime, yanked }) =>
      uploadTime ? { version, time: Date.parse(uploadTime), isYanked: yanked !== undefined } : [],
    );
    return new ReleaseHistory(uploads);
  }

  private firstTime(isWanted: (version: string) => boolean): number | undefined {
    const times = this.uploads.filter(({ version }) => isWanted(version)).map(({ time }) => time);
    return times.length ? Math.min(...times) : undefined;
  }

  /** When the version's first file was published. Wheels for a new Python can follow years later. */
  timeOf = (version: string): number | undefined => this.firstTime((other) => other === version);

  /** When the version, or a pre-release of it, was first published. */
  firstSeen = (version: string): number | undefined =>
    this.firstTime((other) => hasSameNumbers(other, version));

  isYanked(version: string): boolean {
    const files = this.uploads.filter((upload) => upload.version === version);
    return files.length > 0 && files.every(({ isYanked }) => isYanked);
  }

  /**
   * The highest version published before `time`.
   * The most recent version could be a fix to an old series, which differs more from the main branch.
   */
  lastBefore(time: number): string | undefined {
    const earlier = this.uploads.filter((upload) => upload.time < time).map(({ version }) => version);
    return earlier.sort(compareVersions).at(-1);
  }
}
