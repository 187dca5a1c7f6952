import { packageVersion } from '../core/package.js';
import { NO_ATTEMPTS } from '../study/corpus/corpus.js';
import type { Section } from './figure-list.js';
import { Html, html } from './html.js';

const STYLE = `
body { font: 15px/1.55 system-ui, sans-serif; color: #1d232a; background: white; max-width: 60rem; margin: 2.5rem auto; padding: 0 1.25rem; }
h1 { font-size: 1.7rem; margin-bottom: 0.2rem; }
h2 { font-size: 1.25rem; margin: 2.5rem 0 0.2rem; padding-top: 1.2rem; border-top: 1px solid #d8dde2; overflow-wrap: anywhere; }
h3 { font-size: 1rem; margin: 2rem 0 0.5rem; }
p { margin: 0.3rem 0 0.8rem; }
figure { margin: 1.2rem 0; }
figcaption, footer, small, .quiet { color: #56616c; }
figcaption, footer { font-size: 0.85rem; margin-top: 0.5rem; }
footer { margin-top: 3rem; }
figure svg { width: 100%; max-width: 52rem; height: auto; }
figure { break-inside: avoid; }
h3 { break-after: avoid; }
nav a { margin-right: 1rem; color: #0072b2; }
details { margin: 1rem 0; }
summary { cursor: pointer; color: #0072b2; }
code { background: #f5f7f9; padding: 0 0.3rem; white-space: nowrap; }
.scroll { overflow-x: auto; margin: 0.8rem 0; }
.alert { background: #fff4e5; border-left: 3px solid #d55e00; padding: 0.5rem 0.8rem; }
table { border-collapse: collapse; width: 100%; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.35rem 0.7rem; border-bottom: 1px solid #e6e9ed; vertical-align: top; }
th { font-weight: 600; border-bottom-color: #aab2ba; }
.text { text-align: left; overflow-wrap: anywhere; min-width: 5em; }
.number { text-align: right; }
td.number { white-space: nowrap; }
pre { background: #f5f7f9; padding: 0.7rem 0.9rem; font-size: 0.85rem; white-space: pre-wrap; }
`;

/** The complete HTML page. It loads no other files and runs no scripts. */
export function page(sections: Section[], hasAttempts: boolean, warning?: string): string {
  const title = hasAttempts ? 'Solve rate against difficulty' : 'The corpus and its sets';
  const lead = hasAttempts
    ? 'An attempt solves its problem when every test that passed reliably before the corruption passes again. An imported attempt keeps the result that its file gives.'
    : NO_ATTEMPTS.message;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${new Html(STYLE)}</style>
</head>
<body>
<h1>${title}</h1>
<p class="quiet">${lead}</p>${warning !== undefined && html`<p class="alert">${warning}</p>`}
${sections.length > 1 && html`<nav>${sections.map(({ set, anchor }) => html`<a href="#${anchor}">${set ?? 'The corpus'}</a> `)}</nav>`}
${sections.map(({ body }) => body)}
<footer>Made by breakpoint-workbench ${packageVersion()}.</footer>
</body>
</html>
`.markup;
}
