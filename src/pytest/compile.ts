import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BreakpointError } from '../core/errors.js';
import { withScratchFolder } from '../core/scratch.js';
import { ask } from '../sandbox/programs.js';
import type { Host } from './session.js';

const COMPILE = `
import sys
try:
    compile(open(sys.argv[1], "rb").read(), "source", "exec", dont_inherit=True)
except SyntaxError as error:
    print(f"{error.msg}, at line {error.lineno}: {(error.text or '').strip()}")
except (ValueError, RecursionError, MemoryError) as error:
    print(repr(error))`;

/** Why the repository's own Python refuses this source, if it does. Our parser accepts more. Nothing is run. */
export function compileFault({ environment, signal }: Host, source: Buffer): Promise<string | undefined> {
  return withScratchFolder(async (folder) => {
    const file = join(folder, 'source.py');
    writeFileSync(file, source);
    const answer = await ask(
      environment.interpreter.executable,
      ['-I', '-S', '-X', 'utf8', '-c', COMPILE, file],
      { signal },
    );
    if (!answer.ok)
      throw new BreakpointError(
        `Python could not check the edit: ${answer.stderr.trim()}. Run "breakpoint doctor".`,
      );
    return answer.stdout.trim() || undefined;
  });
}
