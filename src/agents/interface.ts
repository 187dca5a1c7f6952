// The types that a user's own agent uses. The library exports them, so they must stay compatible.

/** The default export of a `module:` agent. It is called once for each attempt, and several may run at once. */
export type Agent = (task: AgentTask) => Promise<void> | void;

type TurnUsage = Partial<
  Record<
    'input_tokens' | 'output_tokens' | 'cached_tokens' | 'cache_write_tokens' | 'reasoning_tokens' | 'cost',
    number
  >
>;

export interface AgentTask {
  /** The task, the failing tests and the budget, in the same words that a model gets. */
  readonly brief: string;
  readonly mode: 'remove' | 'targeted' | 'discovery';
  /** The functions that the brief names. The list is empty in `discovery` mode. */
  readonly functions: { path: string; name: string }[];
  /** The number of this attempt among the independent attempts at the problem, starting from 0. */
  readonly sample: number;
  /** `parameters` is a JSON schema. The last tool is the one that submits. */
  readonly tools: {
    name: string;
    description: string;
    parameters: Record<string, unknown>;
    dangerous: boolean;
  }[];
  readonly toolCallsLeft: number;
  readonly testRunsLeft: number;
  /** True once the shown tests have passed or a budget is spent. Further calls are not run. */
  readonly isOver: boolean;
  /** Aborts when the command is stopped. */
  readonly signal: AbortSignal;
  /** Spends a tool call. `args` is an object or a JSON string. If the call is invalid, the result has `isError` set. */
  call(name: string, args?: object | string): Promise<{ text: string; isError: boolean }>;
  /**
   * Puts a model's reply in the transcript, and its usage in the results. `cost` is in US dollars. Further keys of
   * `usage` go into the column `extra`. There, numbers add up over the turns, and any other key keeps its last value.
   */
  recordTurn(turn: { text?: string; usage?: TurnUsage | (TurnUsage & Record<string, unknown>) }): void;
}
