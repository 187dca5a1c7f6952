// Applies the rules of python/breakpoint_rules, in a repository's own Python. Starting Python takes longer than the
// rest of a submission, so each process is kept for a while and reused.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import PQueue from 'p-queue';
import { BreakpointError } from '../core/errors.js';
import { hashBytes } from '../core/hash.js';
import { packagePath } from '../core/package.js';
import { PromiseCache } from '../core/promise-cache.js';
import { lastLines } from '../core/wording.js';
import type { Host } from '../pytest/session.js';
import type { Watched } from '../pytest/watch.js';

/** Null where there is no such file. */
export interface Change {
  path: string;
  before: Buffer | null;
  after: Buffer | null;
}

export type RuleTarget = [qualname: string, ordinal: number];
export type Facts = Record<'files' | 'sources' | 'tests' | 'site_packages', string[]>;

type Files = Record<string, Buffer>;

/** One thing that a disguise changes. */
export interface Detail {
  kind: 'message' | 'name' | 'repr';
  text: string;
  words: string[];
  replacements: string[];
}

export interface Deletion {
  functions: [path: string, qualname: string][];
  hidden: Record<string, string[]>;
  shown: Record<string, string[]>;
  data_files: string[];
  needed: string;
}

/** Each rule is documented in the Python function of the same name. */
interface RuleSignatures {
  code_of_tests(
    files: Files,
    tests: [path: string, qualname: string][],
  ): Record<'names' | 'strings', string[]>[];
  compile_fault(source: Buffer): string | null;
  disguise(
    originals: Files,
    shown: Files,
    sources: string[],
    hidden: Buffer[],
    spared: string[],
  ): { files: Files; details: Detail[] };
  flags_for(changes: Change[], facts: Facts): string[];
  neutral_edit(source: Buffer): Buffer;
  permit(
    changes: Change[],
    targets: Record<string, RuleTarget[]> | null,
    facts: Facts,
  ): { files: Record<string, Buffer>; notes: string[]; flags: string[] };
  place(
    given: Buffer,
    source: Buffer,
    target: RuleTarget,
    statements: Buffer[],
  ): { content: Buffer; dropped: string[] };
  signs(changes: Change[], originals: Buffer[], tests: Record<string, Buffer>): string[];
  watched(changes: Change[]): Omit<Watched, 'tests'>;
  without_leftovers(
    before: Files,
    changed: Record<string, Buffer | null>,
    deletion: Deletion,
  ): Record<string, Buffer | null>;
}

export const RULES_FOLDER = packagePath('src/grading/python');
const SERVE = 'import sys; sys.path.append(sys.argv[1]); from breakpoint_rules.serve import serve; serve()';

function encode(value: unknown): unknown {
  if (Buffer.isBuffer(value)) return { bytes: value.toString('latin1') };
  if (Array.isArray(value)) return value.map(encode);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, encode(inner)]));
}

const decode = (_key: string, value: { bytes?: unknown } | null): unknown =>
  typeof value?.bytes === 'string' ? Buffer.from(value.bytes, 'latin1') : value;

const IDLE_MS = 10_000;

/** Handles one request at a time, so that a request that crashes the process does not fail other requests. */
class RuleServer {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly answers: AsyncIterator<string>;
  private readonly ended: Promise<void>;
  private said = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(
    executable: string,
    private readonly idle: Set<RuleServer>,
  ) {
    // The process gets its own process group. Otherwise Ctrl-C would end it before our command has started to stop.
    this.child = spawn(executable, ['-I', '-S', '-B', '-X', 'utf8', '-c', SERVE, RULES_FOLDER], {
      detached: true,
    });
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

  async ask(question: string): Promise<unknown> {
    clearTimeout(this.timer);
    this.idle.delete(this);
    this.holdProcess('ref');
    this.child.stdin.write(`${question}\n`);
    const answer = await Promise.race([this.answers.next(), this.ended]);
    if (!answer || answer.done) {
      await this.ended;
      throw new BreakpointError(
        `Python could not check the edit: ${lastLines(this.said) || 'the process ended with no message'}. Run "breakpoint doctor".`,
      );
    }
    this.holdProcess('unref');
    this.idle.add(this);
    this.timer = setTimeout(() => this.idle.delete(this) && this.child.stdin.end(), IDLE_MS).unref();
    return JSON.parse(answer.value, decode);
  }

  private holdProcess(how: 'ref' | 'unref'): void {
    this.child[how]();
    for (const pipe of this.child.stdio) (pipe as Socket)[how]();
  }
}

const idleBy = new Map<string, Set<RuleServer>>();

const asking = new PQueue({ concurrency: availableParallelism() });

/** An attempt applies these rules to its answer, and then the grader does. */
const ASKED_TWICE = ['permit', 'compile_fault'];
const answered = new PromiseCache<unknown>(1000);

export function applyRule<Name extends keyof RuleSignatures>(
  { environment }: Pick<Host, 'environment'>,
  name: Name,
  ...given: Parameters<RuleSignatures[Name]>
): Promise<ReturnType<RuleSignatures[Name]>> {
  const { executable } = environment.interpreter;
  const idle = idleBy.get(executable) ?? new Set<RuleServer>();
  idleBy.set(executable, idle);
  const question = JSON.stringify(encode([name, given]));
  const ask = (): Promise<unknown> =>
    asking.add(() => {
      const [server = new RuleServer(executable, idle)] = idle;
      return server.ask(question);
    });
  const isKept = ASKED_TWICE.includes(name) && question.length < 2 ** 19;
  return (isKept ? answered.run(hashBytes(executable + question), ask) : ask()) as Promise<
    ReturnType<RuleSignatures[Name]>
  >;
}

/**
 * Compiles the source with the repository's Python, which is stricter than our parser, and returns any error. Nothing
 * is run.
 */
export async function compileFault(host: Host, source: Buffer): Promise<string | undefined> {
  return (await applyRule(host, 'compile_fault', source)) ?? undefined;
}
