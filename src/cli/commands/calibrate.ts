import { Option } from 'commander';
import type { CalibrateOptions } from '../../index.js';
import { defineCommand } from '../command.js';
import { listFlag, numberFlag } from '../flags.js';
import { formatFlag, type SheetFormat, type SheetOptions, sheetFlags, sheetsAsText } from '../sheets.js';
import { calibrate } from '../stoppable.js';
import { studyFlags } from '../study-flags.js';

export const calibrateCommand = defineCommand<CalibrateOptions & SheetOptions & { format?: SheetFormat }>({
  usage: 'calibrate',
  summary: 'Estimate difficulty from results',
  description: [
    "Estimate each solver's ability and each problem's difficulty from the results, with item response " +
      "models. Then fit a model that predicts difficulty from a problem's features, and check it by " +
      'cross-validation.',
    'The estimates are stored in the views `abilities`, `problem_difficulty` and `function_difficulty`. ' +
      'They replace those of the previous calibration.',
  ],
  page: 'reference/statistics.md',
  flags: [
    listFlag(
      '--features <columns>',
      'The features that predict difficulty, separated by commas. Use columns of the view `problems`, ' +
        'imported columns, or SQL expressions on them. You can also name a family of features, or write ' +
        "`PREFIX*` for all columns that start alike. Default: `default`, which stands for the function's " +
        "metrics, the bug's features and `repo`.",
    ),
    new Option(
      '--ablate',
      'Print the held-out AUC of each family of features, alone and left out, with 95% intervals and ' +
        'paired differences. Each item of `--features` counts as a family.',
    ),
    numberFlag('--seed <n>', 'The random seed for the folds of the cross-validation. Default: 0.'),
    ...studyFlags(),
    formatFlag(),
    ...sheetFlags(),
  ],
  examples: [
    'calibrate',
    'calibrate --set mutants --features code_line_count,harmonic',
    'calibrate --ablate --features default,own_difficulty',
  ],
  async run(_args, flags) {
    const data = await calibrate(flags);
    const { ablation, notices } = data;
    if (ablation) {
      const { ablationSheets } = await import('../../figures/tables/ablation.js');
      return { data, text: () => sheetsAsText(ablationSheets(ablation, notices), flags.format, flags) };
    }
    const { calibrateSheets } = await import('../../figures/tables/calibrate.js');
    return { data, text: () => sheetsAsText(calibrateSheets(data), flags.format, flags) };
  },
});
