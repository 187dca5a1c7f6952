// Reads a git repository with commands that change nothing, and that run no program named in its settings.
import { type ChildProcessWithoutNullStreams, execFile, spawn } from 'node:child_process';
import { gitVariables } from '../sources/git.js';

/** In a partial clone, git would download a missing file into the user's checkout. */
const options = (cwd: string): { cwd: string; env: NodeJS.ProcessEnv } => ({
  cwd,
  env: { ...gitVariables(), GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' },
});

const SETTINGS = ['-c', 'core.fsmonitor=false'];

export class GitReader {
  private objects: { child: ChildProcessWithoutNullStreams; output: AsyncIterator<Buffer> } | undefined;

  constructor(
    private readonly folder: string,
    private readonly signal: AbortSignal,
  ) {}

  /** The command's output, or undefined if it fails. */
  run(args: string[], input = ''): Promise<string | undefined> {
    const { folder, signal } = this;
    return new Promise((done, reject) => {
      const settings = { ...options(folder), signal, maxBuffer: 2 ** 28 };
      const child = execFile('git', [...SETTINGS, ...args], settings, (error, stdout) =>
        signal.aborted ? reject(signal.reason) : done(error ? undefined : stdout),
      );
      child.stdin?.on('error', () => {}).end(input);
    });
  }

  /** Reads one file's content. One process serves all calls, so wait for each before you make the next. */
  async read(id: string): Promise<Buffer | undefined> {
    if (!this.objects) {
      const child = spawn('git', [...SETTINGS, 'cat-file', '--batch'], options(this.folder));
      child.stdin.on('error', () => {});
      child.stderr.resume();
      this.objects = { child, output: child.stdout[Symbol.asyncIterator]() };
    }
    this.objects.child.stdin.write(`${id}\n`);
    let answer = Buffer.alloc(0);
    for (;;) {
      const chunk = await this.objects.output.next();
      if (chunk.done) return this.close();
      answer = Buffer.concat([answer, chunk.value]);
      const start = answer.indexOf('\n') + 1;
      if (start === 0) continue;
      const [, size] = / blob (\d+)\n/.exec(answer.toString('latin1', 0, start)) ?? [];
      if (size === undefined) return undefined;
      if (answer.length > start + Number(size)) return answer.subarray(start, -1);
    }
  }

  close(): undefined {
    this.objects?.child.kill();
    this.objects = undefined;
  }
}
