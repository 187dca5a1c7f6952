// Reads the links of a package index's page. The page may be in HTML (PEP 503) or in JSON (PEP 691).
import { Parser } from 'htmlparser2';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { withoutCredentials } from '../../core/wording.js';

const JSON_PAGE = 'application/vnd.pypi.simple.v1+json';
const HTML_PAGE = 'application/vnd.pypi.simple.v1+html';
export const PREFER_HTML = `text/html, ${HTML_PAGE};q=0.9, */*;q=0.1`;
export const PREFER_JSON = `${JSON_PAGE}, ${HTML_PAGE};q=0.2, text/html;q=0.1`;

export const HASHES = ['sha512', 'sha384', 'sha256', 'sha224', 'sha1', 'md5'];

export interface Link {
  filename: string;
  /** Its fragment holds the file's hash, if the index gives one. */
  url: URL;
  /** Why the authors withdrew the file. It is '' if they gave no reason, and absent if the file is not yanked. */
  yanked?: string | undefined;
  uploadTime?: string | undefined;
}

const jsonPage = z.object({
  files: z.array(
    z.object({
      filename: z.string(),
      url: z.string().optional(),
      hashes: z.record(z.string(), z.string()).nullish(),
      'upload-time': z.string().nullish(),
      yanked: z.union([z.boolean(), z.string()]).nullish(),
    }),
  ),
});

export function linkTo(url: URL): Link {
  const name = url.pathname.split('/').at(-1) ?? '';
  try {
    return { filename: decodeURIComponent(name), url };
  } catch {
    return { filename: name, url };
  }
}

function linksInHtml(html: string, pageUrl: string): Link[] {
  const links: Link[] = [];
  let base: string | undefined;
  const onopentag = (tag: string, { href, 'data-yanked': yanked }: Record<string, string>): void => {
    if (!href || !URL.canParse(href, base ?? pageUrl)) return;
    const url = new URL(href, base ?? pageUrl);
    if (tag === 'base') base ??= url.href;
    if (tag === 'a') links.push({ ...linkTo(url), yanked });
  };
  new Parser({ onopentag }).end(html);
  return links;
}

function linksInJson(text: string, pageUrl: string): Link[] {
  let page: z.infer<typeof jsonPage>;
  try {
    page = jsonPage.parse(JSON.parse(text));
  } catch {
    throw new InputError(
      `${withoutCredentials(pageUrl)} answered with JSON that is not a list of files. Check pip's index-url.`,
    );
  }
  return page.files.flatMap(({ filename, url: href = filename, hashes, yanked, 'upload-time': time }) => {
    if (!URL.canParse(href, pageUrl)) return [];
    const url = new URL(href, pageUrl);
    const algorithm = HASHES.find((name) => hashes?.[name]);
    if (algorithm) url.hash = `${algorithm}=${hashes?.[algorithm]}`;
    return {
      filename,
      url,
      yanked: yanked === true ? '' : yanked || undefined,
      uploadTime: time ?? undefined,
    };
  });
}

export const linksIn = (text: string, pageUrl: string): Link[] =>
  (text.trimStart().startsWith('{') ? linksInJson : linksInHtml)(text.trimStart(), pageUrl);
