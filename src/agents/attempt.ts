// One agent's try at one problem: what it may see, what it has changed, and what it has spent.
import type { AgentConfig, Grade, Mode, Problem, Usage } from '../core/records.js';
import { gradeEdits } from '../grading/grade.js';
import type { Suite } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';

export type StopReason = 'solved' | 'max_iterations' | 'test_budget' | 'context_full' | 'finished';

export type TranscriptEntry =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; usage: Usage; seconds: number }
  | { role: 'tool'; name: string; arguments: string; text: string; is_error: boolean; seconds: number };

export class Attempt {
  /** The tree as the problem gives it. */
  readonly corrupted: Tree;
  /** The tree as the agent last submitted it. This is what is graded. */
  tree: Tree;
  toolCalls = 0;
  readonly submissions: Grade[] = [];
  readonly transcript: TranscriptEntry[] = [];
  /** Edits that were dropped. */
  readonly notes: string[] = [];

  constructor(
    readonly suite: Suite,
    readonly problem: Problem,
    readonly mode: Mode,
    readonly config: AgentConfig,
  ) {
    this.corrupted = suite.tree.withEdits(problem.edits);
    this.tree = this.corrupted;
  }

  get toolCallsLeft(): number {
    return (this.config.max_iterations ?? 0) - this.toolCalls;
  }

  get testRunsLeft(): number {
    return (this.config.test_budget ?? 0) - this.submissions.length;
  }

  /** Why the attempt is over, if it is. */
  get stopReason(): StopReason | undefined {
    if (this.submissions.at(-1)?.solved) return 'solved';
    if (this.testRunsLeft <= 0) return 'test_budget';
    return this.toolCallsLeft <= 0 ? 'max_iterations' : undefined;
  }

  /** Spends a test run. */
  async submit(tree: Tree): Promise<Grade> {
    const grade = await gradeEdits(this.suite, this.problem, tree.editsSince(this.corrupted));
    this.tree = tree;
    this.submissions.push(grade);
    return grade;
  }
}
