import type { ModelOptions } from '../../models/models.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { AgentConfig, Price } from '../../schema/agent.js';
import type { Repo } from '../../schema/subjects.js';
import type { Workspace } from '../../store/workspace.js';
import type { Attempt } from '../attempt.js';
import type { StopReason } from '../episode.js';
import type { PROMPTS } from '../prompts.js';

/** Each agent takes the settings that it has. One that no agent of the command takes is refused. */
export interface AgentOptions extends ModelOptions {
  /** Tool calls for each attempt. Default 16. */
  maxIterations?: number | undefined;
  /** Test runs for each attempt. Default 4. */
  testBudget?: number | undefined;
  /** `breakpoint` (default) or `swe`. */
  tools?: string | undefined;
  /** Variables that a command is given or a module reads, by name. Their values tell attempts apart. */
  env?: string[] | undefined;
  /** Files and folders that a command can read. */
  mount?: string[] | undefined;
  /** False cuts a command off from the network altogether. By default it reaches only its model. */
  network?: boolean | undefined;
  /** Further hosts that a command may reach, each as HOST or HOST:PORT. */
  allowHost?: string[] | undefined;
  /** Gives a command the whole network. Its solves are then not `solved_safely`. */
  openNetwork?: boolean | undefined;
  /** Seconds that a command may take for each attempt. Default 1,800. */
  timeLimit?: number | undefined;
  /** Any text. Change it when the agent changes in a way that we cannot see, such as new weights on a server. */
  agentVersion?: string | undefined;
}

/** What a job adds to the attempt. The endpoint and the price may change within a run, so no id holds them. */
export interface AttemptContext {
  /** Where the model is served now. */
  endpoint: string | null;
  price: Price | null;
  /** The name that the server gave its model in the run's earlier attempts. */
  served_model?: string | undefined;
}

export interface Setting {
  workspace: Workspace;
  sandbox: Sandbox;
  repos: Repo[];
}

export interface AgentKind {
  /** The spec, or its word before the colon. */
  name: string;
  /** What follows the colon, such as MODEL. In brackets where it may be left out. */
  argument?: string;
  /** Its edits are the repository's own code, ours, or the user's, so they run without a sandbox where there is none. */
  isTrusted: boolean;
  /** A person makes its attempts, through the command `human`. */
  isInteractive?: boolean;
  /** It can cost money: by our price table, or by what it reports itself. */
  billing?: 'priced' | 'reported';
  /** The prompts that it can be sent besides the brief. Absent where it reads no brief. */
  prompts?: readonly (keyof typeof PROMPTS)[];
  /** The options that it uses. */
  takes: readonly (keyof AgentOptions)[];
  /** Checks the options, and returns the settings that this kind has. The rest are null. */
  configure(spec: string, options: AgentOptions): Partial<AgentConfig>;
  /** Refuses to start where a key is missing. */
  checkReady?(config: AgentConfig): void;
  /** Refuses what is unsafe in this setting, and returns warnings. */
  checkSetting?(config: AgentConfig, setting: Setting): Promise<string[]> | string[];
  /** Leaves what is to be graded in `attempt.submitted`, by `submit` or `settle`. */
  run(attempt: Attempt, terms: AttemptContext): Promise<StopReason>;
}

export const argumentOf = (spec: string): string => spec.replace(/^[^:]*:?/, '');
