// Gives a user's agent its task, and keeps it within the same rules as a model.
import { once } from 'node:events';
import { BreakpointError, InputError, messageOf } from '../core/errors.js';
import { secretsIn, withoutSecrets } from '../core/secrets.js';
import { reportedUsage } from '../models/usage.js';
import type { Attempt } from './attempt.js';
import { labelOf, writeToolBrief } from './brief.js';
import { outsideTurn, type StopReason, secondsSince } from './episode.js';
import type { Agent, AgentTask } from './interface.js';
import { PROMPTS } from './prompts.js';
import { callTool, type Toolkit } from './tool-calls.js';
import { withToolkit } from './toolkit.js';

const hidden = (text: string): string => withoutSecrets(text, secretsIn(Object.keys(process.env)));

/**
 * Tool calls run one at a time, even if the agent makes them in parallel, so that the agent cannot exceed its budget.
 */
class ModuleTask implements AgentTask {
  readonly mode: AgentTask['mode'];
  readonly functions: AgentTask['functions'];
  readonly sample: number;
  readonly tools: AgentTask['tools'];
  readonly signal: AbortSignal;
  readonly #attempt: Attempt;
  readonly #kit: Toolkit<Attempt>;
  #calls: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  #idleSince = performance.now();

  constructor(
    attempt: Attempt,
    kit: Toolkit<Attempt>,
    readonly brief: string,
  ) {
    this.#attempt = attempt;
    this.#kit = kit;
    this.mode = attempt.mode;
    this.sample = attempt.sample;
    this.functions = attempt.named.map((target) => ({ path: target.path, name: labelOf(target) }));
    this.tools = [...kit.tools, kit.submit].map(({ schema, dangerous }) => ({
      ...structuredClone(schema),
      dangerous,
    }));
    this.signal = attempt.shown.signal ?? new AbortController().signal;
  }

  get toolCallsLeft(): number {
    return this.#attempt.toolCallsLeft;
  }

  get testRunsLeft(): number {
    return this.#attempt.testRunsLeft;
  }

  get isOver(): boolean {
    return this.#isClosed || this.#attempt.stopReason !== undefined;
  }

  readonly call: AgentTask['call'] = async (name, args = {}) => {
    if (this.#isClosed) return { text: PROMPTS.notRun, isError: true };
    const call = { name: String(name), arguments: typeof args === 'string' ? args : JSON.stringify(args) };
    const result = this.#calls.then(() => callTool(this.#attempt, this.#kit, call));
    this.#calls = result;
    const { text, is_error, is_counted } = await result;
    this.#idleSince = performance.now();
    // An agent that repeats refused calls forever would fill the memory and stop signals from being handled.
    if (!is_counted && this.#attempt.transcript.length > this.#attempt.toolCalls * 2 + 1000)
      throw new Error('it went on calling tools after its attempt was over. Check task.isOver');
    return { text, isError: is_error };
  };

  readonly recordTurn: AgentTask['recordTurn'] = ({ text = '', usage = {} }) => {
    if (this.#isClosed) return;
    const seconds = secondsSince(this.#idleSince);
    this.#idleSince = performance.now();
    this.#attempt.extra.add(usage, hidden);
    this.#attempt.transcript.push(
      outsideTurn(hidden(String(text)), 'complete', seconds, reportedUsage(usage)),
    );
  };

  /**
   * Waits for calls that are still running. If a call failed in our code, this throws, even if the agent caught the
   * error.
   */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#calls;
  }
}

export function runModule(agent: Agent, attempt: Attempt): Promise<StopReason> {
  attempt.hasNetwork = true;
  return withToolkit(attempt, async (kit) => {
    const task = new ModuleTask(attempt, kit, await writeToolBrief(attempt, kit.submit.schema.name));
    attempt.transcript.push({ role: 'user', text: task.brief });
    const ended = new AbortController();
    try {
      task.signal.throwIfAborted();
      await Promise.race([(async () => agent(task))(), once(task.signal, 'abort', { signal: ended.signal })]);
    } catch (error) {
      const message = hidden(`The agent in ${attempt.config.spec} failed: ${messageOf(error)}`);
      throw error instanceof InputError ? new InputError(message) : new BreakpointError(message);
    } finally {
      ended.abort();
      await task.close();
    }
    task.signal.throwIfAborted();
    return attempt.stopReason ?? 'finished';
  });
}
