import { type CalibrateOptions, calibrate } from '../../index.js';
import { defineCommand } from '../command.js';
import { listFlag, numberFlag } from '../flags.js';
import { formatFlag, type SheetFormat, sheetsAsText } from '../sheets.js';
import { studyFlags } from '../study-flags.js';

export const calibrateCommand = defineCommand<CalibrateOptions & { format?: SheetFormat }>({
  usage: 'calibrate',
  summary: 'fit abilities and difficulties, and predict difficulty from features',
  flags: [
    listFlag(
      '--features <columns>',
      "predict from these columns or SQL expressions (default: the metrics, the bug's features and repo)",
    ),
    numberFlag('--seed <n>', 'for the folds (default: 0)'),
    ...studyFlags(),
    formatFlag(),
  ],
  examples: ['calibrate', 'calibrate --set mutants --features code_line_count,harmonic'],
  async run(_args, flags) {
    const data = await calibrate(flags);
    const { calibrateSheets } = await import('../../figures/tables/calibrate.js');
    return { data, text: () => sheetsAsText(calibrateSheets(data), flags.format) };
  },
});
