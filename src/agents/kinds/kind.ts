import type { ModelOptions } from '../../models/models.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { AgentConfig, AnswerPart, Price } from '../../schema/agent.js';
import type { Repo } from '../../schema/subjects.js';
import type { Workspace } from '../../store/workspace.js';
import type { Attempt } from '../attempt.js';
import type { StopReason } from '../episode.js';
import type { PROMPTS } from '../prompts.js';

/** Each agent uses only the options that apply to it. It is an error to give an option that no selected agent uses. */
export interface AgentOptions extends ModelOptions {
  /** Tool calls for each attempt. Default 16, and more for a region. */
  maxIterations?: number | undefined;
  /** Test runs for each attempt. Default 4, and more for a region. */
  testBudget?: number | undefined;
  /** `breakpoint` (default) or `swe`. */
  tools?: string | undefined;
  /**
   * Names of the environment variables that a command gets or a module reads. Their values, except keys and PATH, are
   * part of an attempt's id.
   */
  env?: string[] | undefined;
  /** Files and folders that a command can read. */
  mount?: string[] | undefined;
  /** False gives a command no network at all. By default, a command can reach only its model. */
  network?: boolean | undefined;
  /** Further hosts that a command may reach, each as HOST or HOST:PORT. */
  allowHost?: string[] | undefined;
  /** Gives a command the whole network. The problems that it solves then do not count as `solved_safely`. */
  openNetwork?: boolean | undefined;
  /** Seconds that a command may take for each attempt. Default 1,800, and more for a region. */
  timeLimit?: number | undefined;
  /** Any text. Change it when the agent changes in a way that we cannot see, such as new weights on a server. */
  agentVersion?: string | undefined;
  /** The path of a text file, whose content is added to the end of the brief. */
  instructions?: string | undefined;
  /** For a `replay:` file that is not UTF-8 and has no byte-order mark, such as `windows-1251`. */
  encoding?: string | undefined;
}

/**
 * Extra settings that a job passes to the attempt. They are not part of any id, because the endpoint and the price may
 * change during a run.
 */
export interface AttemptContext {
  /** Where the model is served now. */
  endpoint: string | null;
  price: Price | null;
  /** The name that the server gave its model in the run's earlier attempts. */
  served_model?: string | undefined;
  /** For `replay:`, the answer to grade. Its hash is in the attempt's id. */
  answer?: AnswerPart[] | undefined;
}

export interface Setting {
  workspace: Workspace;
  sandbox: Sandbox;
  repos: Repo[];
}

export interface AgentKind {
  /** The whole spec, or the word before the colon in the spec. */
  name: string;
  /** What follows the colon, such as MODEL. It is in square brackets if it is optional. */
  argument?: string;
  /**
   * True if the edits come from the repository, from us or from the user. Trusted edits may run on a machine that has
   * no sandbox.
   */
  isTrusted: boolean;
  /** True if a person makes the attempts, with the command `breakpoint human`. */
  isInteractive?: boolean;
  /** Set if the agent can cost money. The cost comes from our price table (`priced`) or from the agent (`reported`). */
  billing?: 'priced' | 'reported';
  /** The prompts that the agent can get besides the brief. Undefined if the agent reads no brief. */
  prompts?: readonly (keyof typeof PROMPTS)[];
  /** The options that it uses. */
  takes: readonly (keyof AgentOptions)[];
  /** Checks the options, and returns the settings that apply to this kind. All other settings are null. */
  configure(spec: string, options: AgentOptions): Partial<AgentConfig>;
  /** Throws an error if the agent cannot start, for example because a key is missing. */
  checkReady?(config: AgentConfig): void;
  /** Throws an error if the agent is unsafe with this workspace and sandbox. Otherwise returns warnings. */
  checkSetting?(config: AgentConfig, setting: Setting): Promise<string[]> | string[];
  /** Runs the agent. It must call `submit` or `settle`, which put the code to grade in `attempt.submitted`. */
  run(attempt: Attempt, terms: AttemptContext): Promise<StopReason>;
}

export const argumentOf = (spec: string): string => spec.replace(/^[^:]*:?/, '');
