// What an attempt can ask of its shell.
import type { ProcessResult } from '../../sandbox/process.js';
import type { Confined } from '../../sandbox/sandbox.js';

export interface ShellCommand extends Pick<Confined, 'argv' | 'timeoutSeconds' | 'network'> {
  /** Files in the mounts that it must not read. */
  hidden?: string[];
  env?: Record<string, string>;
  /** Real paths, by the path that the user knows. */
  mounts?: Record<string, string>;
}

export interface Shell {
  /** The folder around the working copy, here and as commands see it. */
  scratch: string;
  inside: string;
  /** What the command changed becomes the attempt's working copy. */
  run(command: ShellCommand): Promise<ProcessResult>;
}
