// Asks a repository's own Python whether a file compiles. Starting one costs more than the rest of a submission, so
// each stays for a while.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { BreakpointError } from '../core/errors.js';
import { lastLines } from '../core/wording.js';
import type { Host } from './session.js';

/** A line of hexadecimal source in, a line of JSON out. It ends with its input, and so with us. */
const SERVE = `
import json, sys, warnings
warnings.simplefilter("ignore")
for line in sys.stdin:
    fault = None
    try:
        compile(bytes.fromhex(line), "source", "exec", dont_inherit=True)
    except SyntaxError as error:
        fault = f"{error.msg}, at line {error.lineno}: {(error.text or '').strip()}"
    except (ValueError, RecursionError, MemoryError) as error:
        fault = repr(error)
    print(json.dumps(fault), flush=True)`;

const IDLE_MS = 10_000;

/** Checks one source at a time, so that one that kills it fails no other. */
class Compiler {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly answers: AsyncIterator<string>;
  private readonly ended: Promise<void>;
  private said = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(
    executable: string,
    private readonly idle: Set<Compiler>,
  ) {
    // In a group of its own, since Ctrl-C would end it before the command knows that it is stopping.
    this.child = spawn(executable, ['-I', '-S', '-X', 'utf8', '-c', SERVE], { detached: true });
    this.answers = createInterface(this.child.stdout)[Symbol.asyncIterator]();
    const note = (what: Buffer | Error): void => {
      this.said += what instanceof Error ? what.message : what.toString();
    };
    this.child.stdin.on('error', () => {});
    this.child.stderr.on('data', note);
    this.ended = new Promise<void>((done) => this.child.on('error', note).on('close', () => done())).then(
      () => void idle.delete(this),
    );
  }

  async check(source: Buffer): Promise<string | undefined> {
    clearTimeout(this.timer);
    this.idle.delete(this);
    this.holdProcess('ref');
    this.child.stdin.write(`${source.toString('hex')}\n`);
    const answer = await Promise.race([this.answers.next(), this.ended]);
    if (!answer || answer.done) {
      await this.ended;
      throw new BreakpointError(
        `Python could not check the edit: ${lastLines(this.said) || 'it ended'}. Run "breakpoint doctor".`,
      );
    }
    this.holdProcess('unref');
    this.idle.add(this);
    this.timer = setTimeout(() => this.idle.delete(this) && this.child.stdin.end(), IDLE_MS).unref();
    return (JSON.parse(answer.value) as string | null) ?? undefined;
  }

  private holdProcess(how: 'ref' | 'unref'): void {
    this.child[how]();
    for (const pipe of this.child.stdio) (pipe as Socket)[how]();
  }
}

const idleBy = new Map<string, Set<Compiler>>();

/** Why the repository's own Python refuses this source, if it does. Our parser accepts more. Nothing is run. */
export function compileFault({ environment }: Host, source: Buffer): Promise<string | undefined> {
  const { executable } = environment.interpreter;
  const idle = idleBy.get(executable) ?? new Set<Compiler>();
  idleBy.set(executable, idle);
  const [compiler = new Compiler(executable, idle)] = idle;
  return compiler.check(source);
}
