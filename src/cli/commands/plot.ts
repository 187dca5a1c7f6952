import { Option } from 'commander';
import type { PlotOptions } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { listFlag, numberFlag, paramFlag } from '../flags.js';
import { plot } from '../stoppable.js';
import { agentFlags, numbersFlag, pooledFlag, studyFlags } from '../study-flags.js';

export const plotCommand = defineCommand<PlotOptions & { param?: Record<string, string> }>({
  usage: 'plot [figure] [runs...]',
  summary: 'Draw one figure',
  description: [
    'Draw one figure for a paper, and write it to a file, with its caption in a second file beside it. The ' +
      "command prints the figure's path on stdout and the caption on stderr. If the data is not enough for " +
      'the figure, it says why and exits with code 2.',
    'The figures `distributions`, `metric-correlations`, `design` and `composition` need no attempts.',
    'To draw a figure of your own, use `plot custom` with --sql and --spec.',
  ],
  page: 'reference/figures.md',
  args: {
    figure:
      'The name of a figure, of a section in the file of --settings, or `custom`. Leave it out to list the figures.',
    runs: 'For the figure `contrast`, the two runs to compare. Default: the two best runs.',
  },
  flags: [
    new Option(
      '--out <file>',
      'The file to write. Its extension sets the format. Default: `figures/NAME.svg` in the workspace.',
    ),
    new Option(
      '--format <format>',
      '`svg`, `png` (300 dpi), `pdf` (vector graphics, with the font), or `json` (the Vega-Lite spec, ' +
        'with its data and theme). Default: the extension of --out, or else `svg`.',
    ),
    new Option(
      '--caption <file>',
      "The file for the caption. A `.tex` file gets the LaTeX command `\\caption`. Default: the figure's " +
        'path, with `.caption.txt` added.',
    ),
    new Option('--label <label>', 'The label in a LaTeX caption, such as `fig:size`.'),
    new Option(
      '--settings <file>',
      'A TOML file with the settings of a whole paper, as for `report --paper`. Flags win over the file.',
    ),
    numberFlag(
      '--columns <n>',
      'The width in columns of a paper: 1 (240 points) or 2 (500 points). Default: 2.',
    ),
    new Option(
      '--width <length>',
      'The width instead of --columns, in points or with a unit: `219`, `3.25in`, `8cm` or `80mm`.',
    ),
    new Option(
      '--height <length>',
      'The height, in points or with a unit. Default: as much as the figure needs, up to about 410 points.',
    ),
    new Option('--x-label <text>', 'The title of the horizontal axis. A log axis adds "(log scale)" to it.'),
    new Option('--y-label <text>', 'The title of the vertical axis.'),
    new Option(
      '--metric <column>',
      'For the figures `metric`, `horizons` and `distributions`, the column or SQL expression to show. ' +
        'Default: `difficulty` for `metric` and `code_line_count` for `horizons`, if they vary.',
    ),
    listFlag(
      '--metrics <columns>',
      'For the figures `heatmap`, `coefficients`, `predicted`, `correlations`, `contrast`, ' +
        '`distributions` and `metric-correlations`, the columns or SQL expressions to use. Separate them with commas. Each figure has its own default.',
    ),
    numberFlag(
      '--bins <n>',
      'For the figures `metric`, `heatmap`, `recall`, `contrast` and `predicted`, the number of quantile ' +
        'bins. Each figure has its own default.',
    ),
    numbersFlag(
      '--edges <numbers>',
      'For the figure `metric`, cut the metric at these values, such as `5,20`.',
    ),
    new Option('--pooled-curve', 'For the figure `metric`, add one curve for all agents together.'),
    numberFlag('--seed <n>', 'The random seed for bootstraps and cross-validation folds. Default: 0.'),
    ...agentFlags(),
    ...studyFlags(),
    pooledFlag(),
    new Option(
      '--sql <query>',
      'For `custom`, the query whose rows (up to 50,000) are drawn. Give SQL text, a file, or the ' +
        'name of a built-in query.',
    ),
    paramFlag(),
    new Option(
      '--spec <file>',
      'For `custom`, a file with a Vega-Lite 6 spec. The rows of the query become its data.',
    ),
  ],
  examples: [
    'plot',
    'plot metric --metric harmonic --columns 1 --out centrality.pdf',
    "plot metric --agents small,large --rename 'large=Our model' --bins 8 --pooled-curve",
    'plot design --set study',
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
