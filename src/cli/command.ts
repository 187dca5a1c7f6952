// What every command shares: --workspace and --json, progress, signals, and how a result is printed.
import { constants } from 'node:os';
import { Command, type Option } from 'commander';
import { pick } from '../core/collections.js';
import { toJson } from '../core/json.js';
import { packagePath } from '../core/package.js';
import { printable } from '../core/printable.js';
import type { Table } from '../core/table.js';
import type { RepoFailure, StageOptions } from '../index.js';
import { PARSED } from '../library/options.js';
import { ProgressDisplay } from './progress.js';
import { StillRunning } from './stoppable.js';

export type CommonFlags = StageOptions & { json?: boolean };

export interface Output {
  /** What --json prints. It is undefined if the command formats its own output, with or without --json. */
  data: unknown;
  text: () => Promise<string> | string;
  failures?: RepoFailure[];
  /** An error message that is not about one repository. It makes the exit code 1. */
  problem?: string | undefined;
}

/** `--help` and docs/reference/commands.md both show these texts, so run `npm run docs` after you change one. */
export interface CommandSpec<Flags> {
  /** The name and the arguments, such as `eval <set>`. */
  usage: string;
  /** One line for the list of commands. */
  summary: string;
  /** Paragraphs that say what the command does. */
  description: string[];
  /** The page of the manual that explains the command, as a path inside docs/. */
  page: string;
  /** The description of each argument in `usage`, by its name. */
  args?: Record<string, string>;
  flags?: Option[];
  examples: string[];
  run(args: string[], flags: Flags & CommonFlags): Promise<Output>;
}

/** A command, with the parts of its help that commander has no field for. */
export type DocumentedCommand = Command & Pick<CommandSpec<never>, 'examples' | 'page'>;

export async function rowsAsText(rows: object[]): Promise<string> {
  if (rows.length === 0) return '';
  const { toTextTable } = await import('../figures/tables/text-table.js');
  return toTextTable({ columns: Object.keys(rows[0] ?? {}), rows: rows as Table['rows'] });
}

/** The flags that say where and how to work, for a command that runs several stages. */
export const stageOf = (flags: StageOptions): StageOptions => ({
  ...pick(flags, 'workspace', 'signal', 'onEvent', 'jobs'),
  ...{ [PARSED]: true },
});

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The first signal stops the jobs and cleans up. A second signal ends the process immediately. */
function abortOnSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      process.exitCode = 128 + constants.signals[name];
      if (controller.signal.aborted) process.exit();
      controller.abort();
    });
  }
  return controller.signal;
}

/** `process.exit` would wait for a query that DuckDB is still running, and the signal's default action does not. */
function endBySignal(): void {
  for (const name of STOP_SIGNALS) process.removeAllListeners(name);
  process.kill(process.pid, Number(process.exitCode) - 128);
}

async function print(
  { data, text, failures = [], problem }: Output,
  json: boolean | undefined,
): Promise<void> {
  process.stdout.write(json && data !== undefined ? `${toJson(data, 2)}\n` : await text());
  for (const { repo, message } of failures) {
    process.stderr.write(
      printable(`error: ${message.includes(repo) && repo.includes('/') ? '' : `${repo}: `}${message}\n`),
    );
  }
  if (problem) process.stderr.write(printable(`error: ${problem}\n`));
  if (problem || failures.length)
    process.exitCode = !problem && failures.every((failure) => failure.is_bad_input) ? 2 : 1;
}

export function defineCommand<Flags>(spec: CommandSpec<Flags>): DocumentedCommand {
  const [name, ...args] = spec.usage.split(' ');
  const command = Object.assign(new Command(name), pick(spec, 'examples', 'page'));
  command.summary(spec.summary).description(spec.description.join('\n\n'));
  for (const arg of args) command.argument(arg, spec.args?.[arg.replace(/\W/g, '')]);
  for (const flag of spec.flags ?? []) command.addOption(flag);
  const examples = spec.examples.map((example) => `  breakpoint ${example}`).join('\n');
  command.addHelpText('after', `\nExamples:\n${examples}\n\nManual: ${packagePath('docs', spec.page)}`);
  return command.action(async () => {
    const flags = command.optsWithGlobals() as Flags & CommonFlags;
    const display = new ProgressDisplay();
    const signal = abortOnSignal();
    try {
      const output = await spec
        .run(command.args, { ...flags, signal, onEvent: display.show, ...{ [PARSED]: true } })
        .finally(() => display.stop());
      await print(output, flags.json);
    } catch (error) {
      if (!signal.aborted) throw error;
      process.stderr.write('Stopped. Finished work is stored, and the same command resumes.\n');
      if (error instanceof StillRunning) endBySignal();
    }
  });
}
