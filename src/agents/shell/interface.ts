// What an attempt can ask of its shell.
import type { ProcessResult } from '../../sandbox/process.js';
import type { Confined } from '../../sandbox/sandbox.js';

export interface ShellCommand extends Pick<Confined, 'argv' | 'timeoutSeconds' | 'network'> {
  /** Files in the mounted folders that the command must not read. */
  hidden?: string[];
  env?: Record<string, string>;
  /** Maps each path that the user gave to its real path. */
  mounts?: Record<string, string>;
}

export interface Shell {
  /**
   * The folder that contains the working copy. `scratch` is its real path, and `inside` is the path that commands see.
   */
  scratch: string;
  inside: string;
  /** Runs a command. Any changes that it makes to the files become part of the attempt's working copy. */
  run(command: ShellCommand): Promise<ProcessResult>;
}
