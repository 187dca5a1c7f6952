import { calibrateCommand } from '../commands/calibrate.js';
import { compareCommand } from '../commands/compare.js';
import { importCommand } from '../commands/import.js';
import { plotCommand } from '../commands/plot.js';
import { reportCommand } from '../commands/report.js';
import { statsCommand } from '../commands/stats.js';

export const STUDY_COMMANDS = [
  importCommand,
  statsCommand,
  compareCommand,
  calibrateCommand,
  plotCommand,
  reportCommand,
];
