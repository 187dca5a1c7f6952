// Users' names stay text in every output.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { Parser } from 'htmlparser2';
import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { plot, report } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { workspaceOf } from '../support/studies.js';

const NAMES = ['<script>alert(1)</script>', `=a_b "100%" it's|\\$`];
const shared = workspaceOf(
  [...simulate({ agents: NAMES, problems: 40, repos: 2, budgets: [1, 2] })].map((row) => ({
    ...row,
    repo: `<img src=x>${row.repo}`,
  })),
  { set: '<b>&amp;' },
);

function parsed(markup: string): { tags: Set<string>; text: string } {
  const found = { tags: new Set<string>(), text: '' };
  new Parser({ onopentag: (name) => found.tags.add(name), ontext: (text) => (found.text += text) }).end(
    markup,
  );
  return found;
}

const printed = async (format: string): Promise<string> =>
  (await cli(await shared, 'stats', '--by', 'agent', '--format', format)).stdout;

test('in HTML and SVG', async () => {
  const workspace = await shared;
  const [page, figure] = [await report({ workspace }), await plot({ workspace, figure: 'budget' })].map(
    ({ path }) => parsed(readFileSync(path, 'utf8')),
  );
  for (const { tags, text } of [page, figure].flatMap((one) => one ?? [])) {
    expect(['script', 'img', 'b'].filter((tag) => tags.has(tag))).toEqual([]);
    for (const name of NAMES) expect(text).toContain(name);
  }
  expect(page?.text).toContain('Set <b>&amp;');
});

test('in LaTeX, Markdown and CSV', async () => {
  const latex = await printed('latex');
  expect(latex).toContain(String.raw`\textless{}script\textgreater{}alert(1)`);
  expect(latex).toContain(
    String.raw`=a\_b \texttt{\char34}100\%\texttt{\char34} it\textquotesingle{}s\textbar{}\textbackslash{}\$ &`,
  );
  expect(latex).not.toMatch(/(?<!\\)[%_]/);
  const markdown = await printed('markdown');
  expect(markdown).toContain(String.raw`| \<script\>alert(1)\</script\> |`);
  expect(markdown).toContain(String.raw`| =a\_b "100%" it's\|\\\$ |`);
  expect((parse(await printed('csv')) as string[][]).map(([name]) => name)).toEqual([
    'agent',
    NAMES[0],
    `'${NAMES[1]}`,
  ]);
});
