// One set's part of the report. Sets freeze their own percentiles, so they never share a figure.
import { counted } from '../core/wording.js';
import type { Connection } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { renderSvg } from '../figures/render.js';
import { BINS, type Measure, type SolveRate, solveRateSpec, solveRates } from '../figures/solve-rate.js';
import { RUN_SUMMARY, type RunSummary } from '../pipeline/run-summary.js';
import { Html, html, table } from './html.js';
import { provenance } from './provenance.js';

const percent = (share: number | null): string => (share === null ? '–' : `${(100 * share).toFixed(1)}%`);

/** A check that went wrong puts every other number of the set in doubt. */
function alertFor({ run, agent, graded, solved, errors, pending }: RunSummary): Html | false {
  const wrong = { oracle: graded - solved, noop: solved }[agent] ?? 0;
  if (wrong > 0)
    return html`<p class="alert">The check ${run} gave the wrong verdict on ${counted(wrong, 'attempt')}. Those problems are unreliable.</p>`;
  return (
    errors + pending > 0 &&
    html`<p class="alert">${run} is incomplete: ${counted(errors, 'error')} and ${pending} pending are left out of its rates.</p>`
  );
}

function runsTable(runs: RunSummary[]): Html {
  return table(
    ['Run', 'Agent', 'Solved', 'Graded', 'Errors', 'Pending', 'Solve rate', 'Mean score'],
    runs.map((run) => [
      run.run,
      run.agent,
      run.solved,
      run.graded,
      run.errors,
      run.pending,
      percent(run.solve_rate),
      run.mean_score?.toFixed(3) ?? '–',
    ]),
    2,
  );
}

function binsTable(rates: SolveRate[]): Html {
  const bins = Array.from({ length: BINS }, (_, bin) => bin);
  const cell = (run: string, bin: number): Html | string => {
    const found = rates.find((row) => row.run === run && row.bin === bin);
    return found
      ? html`${percent(found.rate)}<br><small>${(100 * found.low).toFixed(0)}–${(100 * found.high).toFixed(0)}%, n = ${found.problems}</small>`
      : '–';
  };
  return table(
    ['Difficulty', ...bins.map((bin) => `${(bin / BINS).toFixed(1)}–${((bin + 1) / BINS).toFixed(1)}`)],
    [...new Set(rates.map(({ run }) => run))].map((run) => [run, ...bins.map((bin) => cell(run, bin))]),
  );
}

export async function setSection(index: Connection, set: string): Promise<Html> {
  const runs = await rowsOf<RunSummary>(index, `${RUN_SUMMARY} WHERE set_name = $set ORDER BY run`, { set });
  const rates = await solveRates(index, set, 'difficulty');
  const panel = async (measure: Measure): Promise<Html> =>
    new Html(
      await renderSvg(
        solveRateSpec(await solveRates(index, set, measure), measure, {
          width: 370,
          height: 190,
          legend: false,
        }),
      ),
    );
  const main = new Html(
    await renderSvg(solveRateSpec(rates, 'difficulty', { width: 640, height: 300, legend: true })),
  );
  const hasChecks = runs.some(({ agent }) => agent === 'oracle' || agent === 'noop');
  return html`<section>
<h2>Set ${set}</h2>
${runs.map(alertFor)}
${runsTable(runs)}
${hasChecks && html`<p><small>oracle and noop are checks, not models. oracle restores the original code and should solve everything. noop changes nothing and should solve nothing.</small></p>`}
<figure>${main}
<figcaption>Difficulty blends a function's size and its centrality, as a percentile of all functions in the workspace when the set was frozen.
Bars are 95% Wilson intervals over problems, each counted once with its mean over samples. They treat problems of one repository as independent.</figcaption>
</figure>
${binsTable(rates)}
<h3>The two axes of difficulty</h3>
<figure><div class="pair">${await panel('local_difficulty')}${await panel('system_difficulty')}</div>
<figcaption>The same attempts and colours, by code lines and by harmonic centrality. Tied values share a percentile, so a bin can be empty.</figcaption>
</figure>
${await provenance(index, set)}
</section>`;
}
