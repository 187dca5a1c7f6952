#!/usr/bin/env node
import { CommanderError } from 'commander';
import { BreakpointError, codeOf, InputError, messageOf } from '../core/errors.js';
import { printable } from '../core/printable.js';
import { withEvalAlias } from './aliases/eval-data.js';
import { program } from './program.js';

const NEXT_STEPS: Record<string, string> = {
  ENOSPC: 'The disk is full. Free some space and run the command again. Nothing that was stored is lost.',
  EACCES: 'Check the permissions of that path.',
  EROFS: 'That path is read-only. Use --workspace to name a folder that you can write to.',
};

function explain(error: unknown): string {
  if (process.env.BREAKPOINT_DEBUG && error instanceof Error) return error.stack ?? error.message;
  if (error instanceof BreakpointError) return error.message;
  // DuckDB's errors have no error code, so we recognise a full disk by the message.
  const code = /No space left on device|quota exceeded/i.test(messageOf(error)) ? 'ENOSPC' : codeOf(error);
  return `${messageOf(error)}\n${NEXT_STEPS[code ?? ''] ?? 'Set BREAKPOINT_DEBUG=1 to see a stack trace.'}`;
}

// A program that reads our output, such as `head`, may close the pipe early. That is not an error.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

try {
  await program.parseAsync(withEvalAlias(process.argv));
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    process.stderr.write(`error: ${printable(explain(error))}\n`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  }
}
