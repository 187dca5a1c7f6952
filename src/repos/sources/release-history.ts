// When each version of a project was published, from the JSON form of the simple repository API.
import { z } from 'zod';
import { download } from './download.js';
import { releaseNamed } from './package-index.js';
import { normalName } from './package-name.js';
import { readPipSettings } from './pip-settings.js';

const JSON_PAGE = 'application/vnd.pypi.simple.v1+json';
const page = z.object({
  files: z.array(
    z.object({ filename: z.string(), 'upload-time': z.string().nullish(), yanked: z.unknown().optional() }),
  ),
});

const STAGES = ['dev', 'a', 'b', 'rc', '', 'post'];

/** A sort key that orders the common forms of version as PEP 440 does. */
function rankOf(version: string): number[] {
  const [, release = '', stage = '', step = '0'] =
    /^([\d.]*\d)[._-]?(dev|a|b|rc|post)?[a-z]*[._-]?(\d+)?/i.exec(version) ?? [];
  const numbers = release.split('.').map(Number);
  return [
    ...Array.from({ length: 6 }, (_, at) => numbers[at] ?? 0),
    STAGES.indexOf(stage.toLowerCase()),
    Number(step),
  ];
}

export const isPreRelease = (version: string): boolean =>
  /\d[._-]?(dev|a|b|c|rc|pre)/i.test(version.replace(/\+.*/, ''));

/** Whether two versions have the same numbers, as 2.0 and 2.0.0rc1 do. */
const hasSameNumbers = (a: string, b: string): boolean =>
  rankOf(a).slice(0, -2).join() === rankOf(b).slice(0, -2).join();

interface Upload {
  version: string;
  time: number;
  isYanked: boolean;
}

export function compareVersions(a: string, b: string): number {
  const other = rankOf(b);
  return (
    rankOf(a)
      .map((number, at) => number - (other[at] as number))
      .find(Boolean) ?? 0
  );
}

export class ReleaseHistory {
  constructor(private readonly uploads: Upload[]) {}

  /** The history is empty if the index does not serve JSON, because we read the dates from the JSON. */
  static async of(name: string, signal?: AbortSignal): Promise<ReleaseHistory> {
    const settings = readPipSettings();
    const uploads: Upload[] = [];
    for (const index of settings.indexes.filter((place) => /^https?:/i.test(place))) {
      const url = new URL(`${index.replace(/\/+$/, '')}/${normalName(name)}/`);
      const text =
        (await download(url, settings, signal, `${JSON_PAGE}, text/html;q=0.1`))?.content.toString() ?? '';
      for (const file of text.trimStart().startsWith('{') ? page.parse(JSON.parse(text)).files : []) {
        const version = releaseNamed(name, file.filename)?.version;
        if (version && file['upload-time'])
          uploads.push({ version, time: Date.parse(file['upload-time']), isYanked: Boolean(file.yanked) });
      }
    }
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
