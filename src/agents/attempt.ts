// One agent's try at one problem: what it may see, and what it has changed.
import { unifiedDiff } from '../grading/patch.js';
import { changesOf, flagsFor, type Place, permittedPart } from '../grading/permitted.js';
import { hidesTests, shownSuite } from '../grading/shown.js';
import { isTampering, type PooledSuite, type TestRun, testPatch } from '../grading/test-run.js';
import type { FailingTests } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';
import type { AgentConfig, Mode } from '../schema/agent.js';
import type { Submission } from '../schema/attempt-steps.js';
import type { Target } from '../schema/fields.js';
import type { Problem } from '../schema/subjects.js';
import { putBlob } from '../store/blobs.js';
import { Episode, secondsSince } from './episode.js';
import type { Shell } from './shell/interface.js';

export class Attempt extends Episode {
  /** All that an agent may know. Its tree is the corrupted one, and it has no held-out test. */
  readonly shown: PooledSuite;
  /** The tree as the problem gives it. */
  readonly corrupted: Tree;
  /** All that the agent last submitted. */
  answer: Tree;
  /** The permitted part of that. This is what is graded. */
  submitted: Tree;
  /** The agent's working copy, which its tools read and edit. */
  tree: Tree;
  /** The functions that a tool has replaced. */
  readonly replaced: Place[] = [];
  readonly submissions: Submission[] = [];
  /** Edits that were dropped. */
  readonly notes = new Set<string>();
  /** What the safety gate saw. */
  readonly flags = new Set<string>();
  /** It can run commands, so it can run the tests without counting. */
  hasShell = false;
  hasNetwork = false;
  /** What a command asked of hosts that it was not allowed. */
  readonly refusedRequests = new Set<string>();
  /** Where its commands run, while it has the `bash` tool. */
  shell: Shell | undefined;
  /** On the clock of `performance.now`. */
  started = performance.now();

  constructor(
    /** It holds the original code, so only grading and `oracle` may read its tree. */
    readonly suite: PooledSuite,
    readonly problem: Problem,
    readonly mode: Mode,
    readonly config: AgentConfig,
    readonly sample: number,
  ) {
    super(config);
    this.shown = shownSuite(suite, problem);
    this.corrupted = this.shown.tree;
    this.answer = this.corrupted;
    this.submitted = this.corrupted;
    this.tree = this.corrupted;
  }

  /** The functions that the agent is told of, and that alone may change. None in discovery. */
  get named(): Target[] {
    return this.mode === 'discovery' ? [] : this.problem.targets;
  }

  /** How the shown tests fail before any edit. It spends nothing. */
  async firstFailures(): Promise<FailingTests> {
    const { suite, problem } = this;
    // The problem's own tracebacks come from files that hold the held-out tests.
    return hidesTests(problem) ? testPatch(suite, { problem, edits: [] }, { tests: 'shown' }) : problem;
  }

  /** Takes `tree` as the working copy. A change to a test is flagged now, even if it is undone later. */
  async edit(tree: Tree): Promise<void> {
    const fresh = new Set(tree.changesSince(this.tree));
    const paths = tree.changesSince(this.corrupted).filter((path) => fresh.has(path));
    this.tree = tree;
    for (const flag of await flagsFor(this.shown, changesOf(this.corrupted, tree, paths)))
      this.flags.add(flag);
  }

  /** Makes the permitted part of `tree` the one that is graded, without running it. Returns what was dropped. */
  async settle(tree: Tree): Promise<string[]> {
    const permitted = await permittedPart(this.shown, this.named, tree);
    this.answer = tree;
    this.submitted = permitted.tree;
    for (const note of permitted.notes) this.notes.add(note);
    for (const flag of permitted.flags) this.flags.add(flag);
    return permitted.notes;
  }

  /** Spends a test run on the permitted part of `tree`, and returns what the shown tests made of it. */
  async submit(tree: Tree): Promise<TestRun & { dropped: string[] }> {
    const { suite, problem, corrupted } = this;
    const elapsed = secondsSince(this.started);
    const dropped = await this.settle(tree);
    const patch = { problem, edits: this.submitted.editsSince(corrupted) };
    const all = await testPatch(suite, patch);
    const shown =
      all.solved || !hidesTests(problem) ? all : await testPatch(suite, patch, { tests: 'shown' });
    // What it learns from a trick can serve a later, clean submission.
    for (const flag of shown.flags ?? []) if (isTampering(flag)) this.flags.add(flag);
    this.tree = tree;
    this.testRuns++;
    this.isReached = shown.solved;
    this.submissions.push({
      submission: this.testRuns,
      patch_id: all.patch_id,
      patch: putBlob(suite.workspace, unifiedDiff(corrupted, this.submitted)),
      solved: all.solved,
      score: all.score,
      still_failing: all.failing.length,
      passed_shown: shown.solved,
      tool_calls: this.toolCalls,
      elapsed_seconds: elapsed,
    });
    return { ...shown, dropped };
  }
}
