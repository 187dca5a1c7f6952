import { Command, Option } from 'commander';
import { packagePath, packageVersion } from '../core/package.js';
import { cacheAllCommand, cacheCommand } from './aliases/cache.js';
import { corruptAllCommand } from './aliases/corruptall.js';
import { evalDataCommand } from './aliases/eval-data.js';
import type { DocumentedCommand } from './command.js';
import { addCommand } from './commands/add.js';
import { analyzeCommand } from './commands/analyze.js';
import { calibrateCommand } from './commands/calibrate.js';
import { cleanCommand } from './commands/clean.js';
import { compareCommand } from './commands/compare.js';
import { corruptCommand } from './commands/corrupt.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { evalCommand } from './commands/eval.js';
import { exportCommand } from './commands/export.js';
import { graphCommand } from './commands/graph.js';
import { humanCommand } from './commands/human.js';
import { importCommand } from './commands/import.js';
import { ladderCommand } from './commands/ladder.js';
import { loadCommand } from './commands/load.js';
import { plotCommand } from './commands/plot.js';
import { regradeCommand } from './commands/regrade.js';
import { removeCommand } from './commands/remove.js';
import { reportCommand } from './commands/report.js';
import { screenCommand } from './commands/screen.js';
import { selectCommand } from './commands/select.js';
import { serveCommand } from './commands/serve.js';
import { sqlCommand } from './commands/sql.js';
import { statsCommand } from './commands/stats.js';
import { statusCommand } from './commands/status.js';
import { transcriptCommand } from './commands/transcript.js';
import { verifyCommand } from './commands/verify.js';
import { workerCommand } from './commands/worker.js';

export const GROUPS: Record<string, DocumentedCommand[]> = {
  'Start:': [demoCommand, statusCommand, doctorCommand],
  'Repositories:': [addCommand, analyzeCommand, screenCommand, sqlCommand, graphCommand],
  'Datasets:': [selectCommand, corruptCommand, ladderCommand, loadCommand, verifyCommand],
  'Evaluation:': [evalCommand, humanCommand, transcriptCommand, regradeCommand],
  'Results:': [statsCommand, compareCommand, calibrateCommand, plotCommand, reportCommand, serveCommand],
  'Upkeep and many machines:': [removeCommand, cleanCommand, workerCommand],
  'Data from and for other tools:': [importCommand, exportCommand],
  "Breakpoint's commands:": [cacheCommand, cacheAllCommand, corruptAllCommand, evalDataCommand],
};

export const program: Command = new Command('breakpoint')
  .description('Measure how hard it is to repair the functions of Python repositories.')
  .version(packageVersion(), undefined, 'Print the version.')
  .helpOption('-h, --help', 'Show this help.')
  .helpCommand('help [command]', 'Show the help of a command')
  .option(
    '--workspace <dir>',
    'The folder where everything is stored. Default: the variable `BREAKPOINT_WORKSPACE`, or else ' +
      '`./.breakpoint`.',
  )
  .option('--json', 'Print the result as JSON. Numbers are not rounded.')
  // Breakpoint's own command line accepts this flag before the command's name.
  .addOption(new Option('--dump_file <file>').hideHelp())
  .addHelpText(
    'after',
    `\nIf you are new, run "breakpoint demo", and then read ${packagePath('docs', 'tutorial.md')}`,
  )
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see how to use the command.')
  .exitOverride();

for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const command of commands)
    program.addCommand(command.copyInheritedSettings(program).helpGroup(heading));
}
