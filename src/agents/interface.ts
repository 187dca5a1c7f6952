// What a user's own agent is written against. The library exports these types, so they must be kept.

/** The default export of a `module:` agent. It is called once for each attempt, and several may run at once. */
export type Agent = (task: AgentTask) => Promise<void> | void;

export interface AgentTask {
  /** The task, the failing tests and the budget, as a model is told them. */
  readonly brief: string;
  readonly mode: 'remove' | 'targeted' | 'discovery';
  /** The functions that the mode names. None in `discovery`. */
  readonly functions: { path: string; name: string }[];
  /** Which of the independent attempts at this problem this is, from 0. */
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
  /** The shown tests have passed, or a budget is spent. Further calls are not run. */
  readonly isOver: boolean;
  /** Aborts when the command is stopped. */
  readonly signal: AbortSignal;
  /** Spends a tool call. `args` is an object, or JSON as a model wrote it. A mistake comes back as `isError`. */
  call(name: string, args?: object | string): Promise<{ text: string; isError: boolean }>;
  /** Puts a model's reply in the transcript, and its usage in the results. `cost` is in US dollars. */
  recordTurn(turn: {
    text?: string;
    usage?: Partial<
      Record<
        | 'input_tokens'
        | 'output_tokens'
        | 'cached_tokens'
        | 'cache_write_tokens'
        | 'reasoning_tokens'
        | 'cost',
        number
      >
    >;
  }): void;
}
