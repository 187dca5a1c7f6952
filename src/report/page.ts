import { packageVersion } from '../core/package.js';
import { NO_ATTEMPTS } from '../study/corpus/corpus.js';
import { findingsHtml } from './findings/findings-html.js';
import { Html, html } from './html.js';
import type { Section } from './section.js';

const STYLE = `
body { font: 15px/1.45 system-ui, sans-serif; color: #1d232a; background: white; max-width: 66rem; margin: 1.5rem auto; padding: 0 1.25rem; }
h1 { font-size: 1.5rem; margin: 0 0 0.2rem; overflow-wrap: break-word; }
h2 { font-size: 1.25rem; margin: 2.5rem 0 0.2rem; padding-top: 1.2rem; border-top: 1px solid #d8dde2; overflow-wrap: break-word; }
h3 { font-size: 1rem; margin: 2rem 0 0.5rem; }
p { margin: 0.3rem 0 0.8rem; }
figure { margin: 1.2rem 0; }
figcaption, footer, small, .quiet { color: #56616c; }
figcaption, footer { font-size: 0.85rem; margin-top: 0.5rem; }
footer { margin-top: 3rem; }
figure svg { width: 100%; max-width: 52rem; height: auto; }
figure { break-inside: avoid; }
h3 { break-after: avoid; }
a { color: #0072b2; }
.findings { display: grid; grid-template-columns: 9.5rem minmax(0, 1fr); column-gap: 1.2rem; margin: 0.6rem 0; overflow-wrap: break-word; }
.findings dt, .findings dd { margin: 0; padding: 0.5rem 0; border-top: 1px solid #e6e9ed; }
.findings dt { font-weight: 600; }
.findings ul { margin: 0; padding-left: 1.1rem; }
.findings details { margin: 0.2rem 0 0; }
@media (max-width: 40rem) { .findings { display: block; } .findings dd { border: 0; padding-top: 0; } }
summary h2 { display: inline; border: 0; }
summary .quiet { margin-left: 0.5rem; }
details { margin: 1rem 0; }
summary { cursor: pointer; color: #0072b2; }
code { background: #f5f7f9; padding: 0 0.3rem; white-space: pre-wrap; user-select: all; }
figcaption code { display: block; width: fit-content; margin-top: 0.3rem; }
.scroll { overflow-x: auto; margin: 0.8rem 0; }
.alert { background: #fff4e5; border-left: 3px solid #d55e00; padding: 0.5rem 0.8rem; }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.5rem; border-bottom: 1px solid #e6e9ed; vertical-align: top; }
th { font-weight: 600; border-bottom-color: #aab2ba; }
.text { text-align: left; }
.word { white-space: nowrap; }
.number { text-align: right; }
td.number { white-space: nowrap; }
pre { background: #f5f7f9; padding: 0.7rem 0.9rem; font-size: 0.85rem; white-space: pre-wrap; }
`;

const titleOf = ({ set }: Section): string => (set === null ? 'The corpus' : `Set ${set}`);
const anchorOf = (at: number): string => `set-${at + 1}`;

/** The findings of the first set are open. Each other set gets one line, which opens to show its findings. */
function firstScreen([first, ...others]: [Section, ...Section[]]): Html {
  return html`<h1>Findings on the set ${first.set}</h1>
<p class="quiet">Numbers in brackets are 95% intervals.</p>
${findingsHtml(first.findings)}
${others.map(({ set, findings }, at) => {
  const [headline] = findings[0]?.text.split(/(?<=\.) /) ?? [];
  return html`<details><summary>Findings on the set ${set}<span class="quiet">${headline ?? ''}</span></summary>
${findingsHtml(findings)}<p><a href="#${anchorOf(at + 1)}">Go to its figures</a></p></details>\n`;
})}`;
}

/** The complete HTML page. It loads no other files and runs no scripts. Sections with findings must come first. */
export function page(sections: Section[], warning?: string): string {
  const [first, ...others] = sections.filter(({ findings }) => findings.length > 0);
  const title = first ? 'Solve rate against difficulty' : 'The corpus and its sets';
  const parts = sections.map((section, at) =>
    first && section.findings.length === 0
      ? html`<details id="${anchorOf(at)}"><summary><h2>${titleOf(section)}</h2></summary>${section.body}</details>\n`
      : html`<section id="${anchorOf(at)}"><h2>${titleOf(section)}</h2>\n${section.body}</section>\n`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${new Html(STYLE)}</style>
</head>
<body>${warning !== undefined && html`<p class="alert">${warning}</p>`}
${first ? firstScreen([first, ...others]) : html`<h1>${title}</h1>\n<p class="quiet">${NO_ATTEMPTS.message}</p>`}
${parts}
<footer>${first !== undefined && 'An attempt solves its problem when every test that passed reliably before the corruption passes again. An imported attempt keeps the result that its file gives. '}Made by breakpoint-workbench ${packageVersion()}.</footer>
</body>
</html>
`.markup;
}
