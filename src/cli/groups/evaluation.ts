import type { Command } from 'commander';
import { evalCommand } from '../commands/eval.js';
import { humanCommand } from '../commands/human.js';
import { regradeCommand } from '../commands/regrade.js';
import { transcriptCommand } from '../commands/transcript.js';

export const EVALUATION_COMMANDS: Command[] = [evalCommand, humanCommand, transcriptCommand, regradeCommand];
