import { Command } from 'commander';
import { packageVersion } from '../core/package.js';
import { addCommand } from './commands/add.js';
import { analyzeCommand } from './commands/analyze.js';
import { corruptCommand } from './commands/corrupt.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { evalCommand } from './commands/eval.js';
import { graphCommand } from './commands/graph.js';
import { reportCommand } from './commands/report.js';
import { screenCommand } from './commands/screen.js';
import { selectCommand } from './commands/select.js';
import { sqlCommand } from './commands/sql.js';
import { statusCommand } from './commands/status.js';

const COMMANDS: Command[] = [
  demoCommand,
  addCommand,
  analyzeCommand,
  screenCommand,
  sqlCommand,
  graphCommand,
  selectCommand,
  corruptCommand,
  evalCommand,
  reportCommand,
  statusCommand,
  doctorCommand,
];

export const program: Command = new Command('breakpoint')
  .description('Measure how hard it is to repair the functions of Python repositories.')
  .version(packageVersion())
  .option(
    '--workspace <dir>',
    'where everything is stored (default: BREAKPOINT_WORKSPACE, else ./.breakpoint)',
  )
  .option('--json', 'print the result as JSON, unrounded')
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('Add --help to see how it is used.')
  .exitOverride();

for (const command of COMMANDS) program.addCommand(command.copyInheritedSettings(program));
