// Tells a command that never started from one that ran and gave up. Only the first is no failure of the agent.
// A looser rule would turn failures into errors while solves still count, and so raise the rate.
import { basename } from 'node:path';
import { SERVES_CODE } from './network.js';

/** A shell's codes for a program that it cannot find, or cannot run. */
const NOT_RUN = [126, 127];
/** These only prepare for the agent's own program. */
const SETUP = /^(cd|export|git|source|\.|mkdir|set|echo|\w+=\S*$)(\s|$)/;
const SHELL_FAULT =
  /^\S*sh: (?:line )?\d+: (.*(?:not found|No such file|Permission denied|cannot open|cannot execute|can't cd|Syntax error).*)$/m;
/** How Python and Node begin when they cannot load a script. */
const LOAD_FAULTS = [
  /^\S*python[\d.]*: (can't open file|No module named|Error while finding module)/,
  /^(Traceback .*\n)? *File .*, line \d+(, in <module>)?\n( {0,3}File .*, line \d+(, in <module>)?\n| {4}.*\n)*(ModuleNotFound|Import|Syntax|Indentation)Error/,
  /^node:internal\/modules\/(.*\n){1,6}Error.*: Cannot find (module|package)/,
];
const ADVICE = "The command never started. A program outside the system's folders needs --mount.";

export interface FinishedCommand {
  line: string;
  exitCode: number | null;
  output: string;
  /** It changed no source, and reported no tokens. */
  isIdle: boolean;
  /** The requests that the proxy refused, if it let none through. */
  onlyRefused: string[];
}

/** The words of the line, up to the end of its first command that is not setup. None if that command has a fallback. */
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
  // This does not depend on what the rest of the line did, so it holds for every problem alike.
  if (fault?.split(/:? /).some((word) => words.includes(word))) return ADVICE;
  if (!isIdle) return undefined;
  const loading = LOAD_FAULTS.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  const isOwn = words.some((word) => basename(word).length > 2 && text.includes(basename(word)));
  // A script may import the repository, whose fault is the problem itself.
  if (loading && isOwn && !/"\S*\/repo\//.test(loading)) return ADVICE;
  const isOnLine = fault !== undefined && line.includes(fault.split(':')[0] as string);
  if (NOT_RUN.includes(exitCode ?? 0) && !text.includes('\n') && !isOnLine) return ADVICE;
  const hosts = onlyRefused.filter(
    (request) => !SERVES_CODE.test(/ (?:\w+:\/\/)?([^/]*)/.exec(request)?.[1] ?? ''),
  );
  if (exitCode === 0 || hosts.length === 0) return undefined;
  return `The command never reached a model. These requests were refused: ${hosts.slice(0, 5).join(', ')}. If one is for its model, add --allow-host HOST:PORT.`;
}
