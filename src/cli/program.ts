import { Command } from 'commander';
import { packageVersion } from '../core/package.js';
import { addCommand } from './commands/add.js';
import { analyzeCommand } from './commands/analyze.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { graphCommand } from './commands/graph.js';
import { screenCommand } from './commands/screen.js';
import { serveCommand } from './commands/serve.js';
import { sqlCommand } from './commands/sql.js';
import { statusCommand } from './commands/status.js';
import { DATASET_COMMANDS } from './groups/datasets.js';
import { EVALUATION_COMMANDS } from './groups/evaluation.js';
import { STUDY_COMMANDS } from './groups/studies.js';

const GROUPS: Record<string, Command[]> = {
  'Start:': [demoCommand, statusCommand, doctorCommand],
  'Repositories:': [addCommand, analyzeCommand, screenCommand, sqlCommand, graphCommand],
  'Datasets:': DATASET_COMMANDS,
  'Evaluation:': EVALUATION_COMMANDS,
  'Results:': [...STUDY_COMMANDS, serveCommand],
};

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

for (const [heading, commands] of Object.entries(GROUPS)) {
  for (const command of commands)
    program.addCommand(command.copyInheritedSettings(program).helpGroup(heading));
}
