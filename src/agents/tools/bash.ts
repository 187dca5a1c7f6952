import { z } from 'zod';
import { timeoutFor } from '../../pytest/suite.js';
import { findShell } from '../../sandbox/programs.js';
import type { Attempt } from '../attempt.js';
import type { Shell } from '../shell/interface.js';
import { defineTool } from './tool.js';

const LEAST_SECONDS = 120;
const SHOWN_OUTPUT = 20_000;

export const bash = defineTool({
  name: 'bash',
  description:
    "Run a command in the repository's root, with its Python environment and no network. " +
    'Files stay from one call to the next. Variables and processes do not.',
  dangerous: true,
  // An argument of a program cannot hold a zero byte, or more than 128 KB.
  parameters: z.object({
    command: z
      .string()
      .min(1)
      .max(30_000)
      .refine((text) => !text.includes('\0'), 'It holds a zero byte'),
  }),
  async run(attempt: Attempt, { command }) {
    const timeoutSeconds = Math.ceil(Math.max(LEAST_SECONDS, timeoutFor(attempt.shown.baseline)));
    const { ending, exitCode, output } = await attempt.shown.compute(() =>
      (attempt.shell as Shell).run({ argv: [findShell(), '-c', command], timeoutSeconds }),
    );
    const end = {
      exited: exitCode === null ? 'It was ended by a signal.' : `Exit code: ${exitCode}`,
      timeout: `It was stopped after ${timeoutSeconds} s.`,
      flooded: 'It was stopped for writing too much.',
      crowded: 'It was stopped for starting too many processes.',
      out_of_memory: 'It was stopped for using too much memory.',
    }[ending];
    const shown =
      output.length > SHOWN_OUTPUT ? `[the start is cut]\n${output.slice(-SHOWN_OUTPUT)}` : output;
    return `${shown.trimEnd()}\n${end}`.trimStart();
  },
});
