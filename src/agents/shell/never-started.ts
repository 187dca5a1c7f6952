// Distinguishes a command that never started from a command that ran and gave up. A command that never started is an
// error, not a failure of the agent. The rule is strict because counting real failures as errors would raise the solve
// rate.
import { basename } from 'node:path';
import { SERVES_CODE } from './network.js';

/** The exit codes that a shell uses when it cannot find or cannot run a program. */
const NOT_RUN = [126, 127];
/** These commands only prepare for the agent's own program. */
const SETUP = /^(cd|export|git|source|\.|mkdir|set|echo|\w+=\S*$)(\s|$)/;
const SHELL_FAULT =
  /^\S*sh: (?:line )?\d+: (.*(?:not found|No such file|Permission denied|cannot open|cannot execute|can't cd|Syntax error).*)$/m;
/** The first lines that Python and Node print when they cannot load a script. */
const LOAD_FAULTS = [
  /^\S*python[\d.]*: (can't open file|No module named|Error while finding module)/,
  /^(Traceback .*\n)? *File .*, line \d+(, in <module>)?\n( {0,3}File .*, line \d+(, in <module>)?\n| {4}.*\n)*(ModuleNotFound|Import|Syntax|Indentation)Error/,
  /^node:internal\/modules\/(.*\n){1,6}Error.*: Cannot find (module|package)/,
];
const ADVICE =
  'The command never started. A program outside the system folders needs --mount PATH, and must be executable (chmod +x). The command starts in the broken repository, so give the full path of any file of yours.';

export interface FinishedCommand {
  line: string;
  exitCode: number | null;
  output: string;
  /** True if the command changed no source code and reported no tokens. */
  isIdle: boolean;
  /** The requests that the proxy refused. The list is empty if the proxy allowed any request. */
  onlyRefused: string[];
}

/**
 * The words of the shell line, up to the end of the first command that is not setup. The list is empty if that part has
 * a fallback after `||`.
 */
function startOf(line: string): string[] {
  const commands = line.split(/&&|[;\n]/).map((command) => command.trim());
  const start = commands.slice(0, commands.findIndex((command) => !SETUP.test(command)) + 1).join(' ');
  return /\|\|(?!\s*(true|:|exit)\b)/.test(start) ? [] : start.split(/[\s"']+/).filter(Boolean);
}

/** Returns what to tell the user, if the command never started. */
export function neverStarted({
  line,
  exitCode,
  output,
  isIdle,
  onlyRefused,
}: FinishedCommand): string | undefined {
  const [text, words] = [output.trim().slice(0, 4000), startOf(line)];
  const fault = SHELL_FAULT.exec(text)?.[1];
  // This check ignores what the rest of the line did, so it gives the same result for every problem.
  if (fault?.split(/:? /).some((word) => words.includes(word))) return ADVICE;
  if (!isIdle) return undefined;
  const loading = LOAD_FAULTS.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  const isOwn = words.some((word) => basename(word).length > 2 && text.includes(basename(word)));
  // A script may import the repository. An error in the repository is part of the problem, so it is not reported here.
  if (loading && isOwn && !/"\S*\/repo\//.test(loading)) return ADVICE;
  const isOnLine = fault !== undefined && line.includes(fault.split(':')[0] as string);
  if (NOT_RUN.includes(exitCode ?? 0) && !text.includes('\n') && !isOnLine) return ADVICE;
  const hosts = onlyRefused.filter(
    (request) => !SERVES_CODE.test(/ (?:\w+:\/\/)?([^/]*)/.exec(request)?.[1] ?? ''),
  );
  if (exitCode === 0 || hosts.length === 0) return undefined;
  return `The command never reached a model. These requests were refused: ${hosts.slice(0, 5).join(', ')}. If one of them was a request to the model, add --allow-host HOST:PORT.`;
}
