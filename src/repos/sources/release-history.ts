// When each version of a project was published, from the JSON form of the simple repository API.
import { z } from 'zod';
import { download } from './download.js';
import { releaseNamed } from './package-index.js';
import { normalName } from './package-name.js';
import { readPipSettings } from './pip-settings.js';

const JSON_PAGE = 'application/vnd.pypi.simple.v1+json';
const page = z.object({
  files: z.array(z.object({ filename: z.string(), 'upload-time': z.string().nullish() })),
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

function compareVersions(a: string, b: string): number {
  const other = rankOf(b);
  return (
    rankOf(a)
      .map((number, at) => number - (other[at] as number))
      .find(Boolean) ?? 0
  );
}

export class ReleaseHistory {
  constructor(private readonly uploads: { version: string; time: number }[]) {}

  /** The history is empty if the index does not serve JSON, because we read the dates from the JSON. */
  static async of(name: string, signal?: AbortSignal): Promise<ReleaseHistory> {
    const settings = readPipSettings();
    const uploads: { version: string; time: number }[] = [];
    for (const index of settings.indexes.filter((place) => /^https?:/i.test(place))) {
      const url = new URL(`${index.replace(/\/+$/, '')}/${normalName(name)}/`);
      const text =
        (await download(url, settings, signal, `${JSON_PAGE}, text/html;q=0.1`))?.content.toString() ?? '';
      for (const file of text.trimStart().startsWith('{') ? page.parse(JSON.parse(text)).files : []) {
        const version = releaseNamed(name, file.filename)?.version;
        if (version && file['upload-time']) uploads.push({ version, time: Date.parse(file['upload-time']) });
      }
    }
    return new ReleaseHistory(uploads);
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
