import type { Command } from 'commander';
import { evalCommand } from '../commands/eval.js';

export const EVALUATION_COMMANDS: Command[] = [evalCommand];
