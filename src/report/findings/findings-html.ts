// The first screen of the report.
import { groupBy } from '../../core/collections.js';
import { type Html, html } from '../html.js';
import { type Finding, QUESTIONS } from './finding.js';

/** Further cautions are folded away, so that the findings fit on one screen. */
const MOST_OPEN_CAUTIONS = 6;

const answerOf = ({ text, next }: Finding): Html =>
  html`${text}${next && html` ${next.advice}: <code>${next.command}</code>`}`;

const listOf = (findings: Finding[]): Html =>
  html`<ul>${findings.map((finding) => html`<li>${answerOf(finding)}</li>`)}</ul>`;

function cautionsOf(all: Finding[]): Html {
  const more = all.slice(MOST_OPEN_CAUTIONS);
  return html`${listOf(all.slice(0, MOST_OPEN_CAUTIONS))}
${more.length > 0 && html`<details><summary>${more.length} more</summary>${listOf(more)}</details>`}`;
}

export const findingsHtml = (findings: readonly Finding[]): Html =>
  html`<dl class="findings">${[...groupBy(findings, ({ topic }) => topic)].map(
    ([topic, own]) =>
      html`<dt>${QUESTIONS[topic]}</dt><dd>${topic === 'caution' ? cautionsOf(own) : own.map(answerOf)}</dd>\n`,
  )}</dl>`;
