import type { Command } from 'commander';
import { reportCommand } from '../commands/report.js';

export const STUDY_COMMANDS: Command[] = [reportCommand];
