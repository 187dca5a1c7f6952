import type { Command } from 'commander';
import { corruptCommand } from '../commands/corrupt.js';
import { loadCommand } from '../commands/load.js';
import { selectCommand } from '../commands/select.js';

export const DATASET_COMMANDS: Command[] = [selectCommand, corruptCommand, loadCommand];
