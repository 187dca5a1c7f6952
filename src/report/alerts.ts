// What a reader must know before trusting a set's numbers.
import { counted } from '../core/wording.js';
import { rowsOf } from '../db/read.js';
import type { Study } from '../pipeline/study/study.js';
import { type Html, html } from './html.js';

type Run = { run: string; agent: string } & Record<
  'wrong' | 'errors' | 'networked' | 'flagged' | 'pending',
  number
>;

const MAX_ALERTS = 12;

function alertsFor({ run, wrong, errors, networked, flagged, pending }: Run): (string | false)[] {
  return [
    wrong > 0 &&
      `The check ${run} gave the wrong verdict on ${counted(wrong, 'attempt')}. Those problems are unreliable.`,
    networked > 0 &&
      `${run} had the network in ${counted(networked, 'attempt')}, so it could have fetched the original code.`,
    flagged > 0 &&
      `The safety gate flagged ${counted(flagged, 'attempt')} of ${run}. Those that tampered are unsolved, and the others count as the tests found them.`,
    errors + pending > 0 && `${run} is incomplete, with ${counted(errors, 'error')} and ${pending} pending.`,
  ];
}

export async function alerts(study: Study): Promise<Html> {
  const runs = await rowsOf<Run>(
    study.index,
    `SELECT s.*, coalesce(r.pending, 0) AS pending FROM (
       SELECT run, min(agent) AS agent, count(*) FILTER (is_check AND solved <> (agent = 'oracle')) AS wrong, count(*) FILTER (status = 'error') AS errors,
         count(*) FILTER (had_network) AS networked, count(safety_flags) AS flagged
       FROM study GROUP BY run
     ) s LEFT JOIN (SELECT run, sum(pending) AS pending FROM runs GROUP BY run) r USING (run) ORDER BY wrong DESC, networked DESC, run`,
  );
  const lines = runs
    .flatMap(alertsFor)
    .filter((line) => line !== false)
    .map((line) => html`<p class="alert">${line}</p>\n`);
  const rest = lines.slice(MAX_ALERTS);
  return html`${lines.slice(0, MAX_ALERTS)}
${rest.length > 0 && html`<details><summary>${counted(rest.length, 'more warning')}</summary>${rest}</details>`}
${study.hasChecks && html`<p class="quiet">oracle and noop are checks, not models. oracle restores the original code and should solve everything. noop changes nothing and should solve nothing.</p>`}
${runs.some(({ agent }) => agent === 'search') && html`<p class="quiet">search is not a language model. It tries small edits, which resemble the mutators that make bugs here, so its rates say nothing of a model's.</p>`}`;
}
