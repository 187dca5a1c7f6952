// A process that does the server's slow work. Unlike a thread inside DuckDB, a process can be killed at any moment.
import { type ChildProcess, fork } from 'node:child_process';
import { BreakpointError, InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { ChildReply, Tasks } from './child-main.js';

export class Child {
  readonly #process: ChildProcess;
  #queue: Promise<unknown>;
  #settle: (outcome: ChildReply) => void = () => {};
  #end: Error | undefined;
  #calls = 0;

  /** `preload` is a task whose code is loaded at once. */
  constructor(preload: keyof Tasks) {
    this.#process = fork(packagePath('dist/explorer/child-main.js'), [preload], {
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.#queue = new Promise((resolve) => {
      this.#settle = resolve;
    });
    this.#process.on('message', (outcome: ChildReply) =>
      'fatal' in outcome ? this.end(new BreakpointError(outcome.fatal)) : this.#settle(outcome),
    );
    this.#process.on('error', (error) => this.end(error));
    this.#process.on('close', (code, signal) =>
      this.end(
        new BreakpointError(
          `The process that handled this request ended unexpectedly (${signal ?? code}). Try again.`,
        ),
      ),
    );
  }

  get hasEnded(): boolean {
    return this.#end !== undefined;
  }

  get isBusy(): boolean {
    return this.#calls > 0;
  }

  /** Tasks run one at a time. */
  call<Name extends keyof Tasks>(
    task: Name,
    input: Parameters<Tasks[Name]>[0],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const run = async (): Promise<never> => {
      if (this.#end) throw this.#end;
      const outcome = await new Promise<ChildReply>((resolve) => {
        this.#settle = resolve;
        this.#process.send({ task, input });
      });
      if ('value' in outcome) return outcome.value as never;
      if ('error' in outcome) throw new (outcome.isInput ? InputError : BreakpointError)(outcome.error);
      throw this.#end;
    };
    this.#calls++;
    const result = this.#queue.then(run).finally(() => this.#calls--);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Calls that have not finished reject with `cause`. */
  end(cause: Error = new BreakpointError('The request was stopped.')): void {
    this.#end ??= cause;
    this.#process.kill('SIGKILL');
    this.#settle({ fatal: cause.message });
  }
}
