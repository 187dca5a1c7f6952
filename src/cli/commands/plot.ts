import { Option } from 'commander';
import { type PlotOptions, plot } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { listFlag, numberFlag, paramFlag } from '../flags.js';
import { pooledFlag, studyFlags } from '../study-flags.js';

export const plotCommand = defineCommand<PlotOptions & { param?: Record<string, string> }>({
  usage: 'plot [figure] [runs...]',
  summary: 'draw one figure for a paper, or list them',
  flags: [
    new Option(
      '--out <file>',
      'a .svg, .png, .pdf or .json file (default: figures/NAME.svg in the workspace)',
    ),
    new Option(
      '--format <format>',
      "svg, png, pdf, or json for the Vega-Lite spec (default: by --out's extension)",
    ),
    numberFlag('--columns <n>', 'the columns of a paper that it spans: 1 or 2 (default)'),
    new Option('--metric <column>', 'for metric: a column or SQL expression'),
    listFlag('--metrics <columns>', 'for heatmap, coefficients, predicted, correlations and contrast'),
    numberFlag('--seed <n>', 'for bootstraps and folds (default: 0)'),
    ...studyFlags(),
    pooledFlag(),
    new Option('--sql <query>', 'for custom: text, a file or a named query'),
    paramFlag(),
    new Option('--spec <file>', "for custom: a Vega-Lite spec, whose data is the query's rows"),
  ],
  examples: [
    'plot',
    'plot metric --metric harmonic --columns 1 --out centrality.pdf',
    'plot contrast last-week today',
    'plot custom --sql mine.sql --spec mine.json',
  ],
  async run([given, ...runs], flags) {
    const figure = given ?? ((flags.sql ?? flags.spec) ? 'custom' : undefined);
    if (figure === undefined) {
      const data = (await import('../../figures/figures.js')).FIGURES.map(({ name, title }) => ({
        figure: name,
        shows: title,
      }));
      return { data, text: () => rowsAsText(data) };
    }
    const data = await plot({ ...flags, figure, params: flags.param, runs: runs.length ? runs : undefined });
    if (data.caption) flags.onEvent?.({ type: 'notice', message: data.caption });
    return { data, text: () => `${data.path}\n` };
  },
});
