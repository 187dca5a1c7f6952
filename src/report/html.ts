import type { Sheet } from '../core/table.js';

/** Markup that is already safe. Anything else that goes into a page is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

type HtmlPart = Html | string | number | null | false | HtmlPart[];

function markupOf(part: HtmlPart): string {
  if (part instanceof Html) return part.markup;
  if (Array.isArray(part)) return part.map(markupOf).join('');
  return part === null || part === false
    ? ''
    : String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(strings: TemplateStringsArray, ...parts: HtmlPart[]): Html {
  return new Html(strings.map((text, at) => text + markupOf(parts[at] ?? null)).join(''));
}

export const folded = (summary: string, body: HtmlPart): Html =>
  html`<details><summary>${summary}</summary>${body}</details>`;

/** A line may break after a slash or a colon in a long name, but never inside a word, not even at a hyphen. */
function unbroken(cell: HtmlPart): HtmlPart {
  if (typeof cell !== 'string') return cell;
  return cell
    .split(/(?<=[/:])(?=\w)|(\s+)/)
    .map((part = '') => (part.includes('-') ? html`<span class="word">${part}</span>` : part || html`<wbr>`));
}

/** The first `textColumns` columns are aligned left. The other columns hold numbers and are aligned right. */
export function table(head: string[], rows: HtmlPart[][], textColumns = 1): Html {
  const kind = (at: number): string => (at < textColumns ? 'text' : 'number');
  return html`<div class="scroll"><table>
<thead><tr>${head.map((name, at) => html`<th class="${kind(at)}">${name}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map((cell, at) => html`<td class="${kind(at)}">${at < textColumns ? unbroken(cell) : cell}</td>`)}</tr>\n`)}</tbody>
</table></div>`;
}

export function sheetTable({ columns, rows, notes }: Sheet): Html {
  const heads = columns.map(({ head }) => head);
  return html`${table(heads, rows, columns.filter(({ isNumeric }) => !isNumeric).length)}
${notes.length > 0 && html`<p><small>${notes.join(' ')}</small></p>`}`;
}
