// One agent's try at one problem: what it may see, and what it has changed.
import { unifiedDiff } from '../grading/patch.js';
import { changesOf, flagsFor, type Place, permittedPart } from '../grading/permitted.js';
import { hidesTests, shownSuite } from '../grading/shown.js';
import { isTampering, type TestRun, testPatch } from '../grading/test-run.js';
import type { FailingTests, PooledSuite } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';
import type { AgentConfig, Mode, Trait } from '../schema/agent.js';
import type { Submission } from '../schema/attempt-steps.js';
import type { Target } from '../schema/fields.js';
import type { Problem } from '../schema/subjects.js';
import { putBlob } from '../store/blobs.js';
import { Episode, secondsSince } from './episode.js';
import { ExtraUsage } from './extra-usage.js';
import type { Shell } from './shell/interface.js';
import { traitsOf } from './traits.js';

export class Attempt extends Episode {
  /** The suite as the agent may see it. It has the corrupted tree and no held-out tests. */
  readonly shown: PooledSuite;
  readonly traits: Trait[];
  /** The tree as the problem gives it. */
  readonly corrupted: Tree;
  /** Everything that the agent submitted most recently. */
  answer: Tree;
  /** The permitted part of `answer`. This is what is graded. */
  submitted: Tree;
  /** The agent's working copy, which its tools read and edit. */
  tree: Tree;
  /** The functions that a tool has replaced. */
  readonly replaced: Place[] = [];
  readonly submissions: Submission[] = [];
  /** Descriptions of the edits that were dropped. */
  readonly notes = new Set<string>();
  /** The flags raised so far. The safety gate uses them to decide whether a solve counts as `solved_safely`. */
  readonly flags = new Set<string>();
  /** Whether the agent can run commands. Such an agent can run the tests without spending its budget. */
  hasShell = false;
  hasNetwork = false;
  /** Requests that the agent's command sent to hosts that are not allowed. */
  readonly refusedRequests = new Set<string>();
  /** What a command or a module reported besides its tokens and cost. */
  readonly extra = new ExtraUsage();
  /** Where the agent's commands run, while the agent has the `bash` tool. */
  shell: Shell | undefined;
  /** The start time, from `performance.now`. */
  started = performance.now();

  constructor(
    /** This suite contains the original code, so only grading and `oracle` may read its tree. */
    readonly suite: PooledSuite,
    readonly problem: Problem,
    readonly mode: Mode,
    readonly config: AgentConfig,
    readonly sample: number,
  ) {
    super(config);
    this.traits = traitsOf(problem);
    this.shown = shownSuite(suite, problem);
    this.corrupted = this.shown.tree;
    this.answer = this.corrupted;
    this.submitted = this.corrupted;
    this.tree = this.corrupted;
  }

  /** The functions that the brief names. Only these functions may change. The list is empty in discovery mode. */
  get named(): Target[] {
    return this.mode === 'discovery' ? [] : this.problem.targets;
  }

  get isRegion(): boolean {
    return this.traits.includes('region');
  }

  /** If so, passing the shown tests does not end the attempt. */
  get hasUnseenTests(): boolean {
    return this.traits.includes('unseen_tests');
  }

  override get hasUnsubmittedWork(): boolean {
    if (this.testRuns === 0 || this.traits.length === 0) return this.testRuns === 0;
    const differsFrom = (tree: Tree): boolean =>
      this.tree.changesSince(tree).some((path) => path.endsWith('.py'));
    return differsFrom(this.answer) && differsFrom(this.submitted);
  }

  override get mayBeDone(): boolean {
    return this.hasUnseenTests && !this.hasUnsubmittedWork && this.submissions.at(-1)?.passed_shown === true;
  }

  /** How the shown tests fail before any edit. This does not use any of the budget. */
  async firstFailures(): Promise<FailingTests> {
    const { suite, problem } = this;
    // The tracebacks stored with the problem come from files that contain the held-out tests, so they cannot be shown.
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

  /** Makes the permitted part of `tree` the code to grade, without running it. Returns notes on the dropped edits. */
  async settle(tree: Tree): Promise<string[]> {
    const permitted = await permittedPart(this.shown, this.named, tree);
    this.answer = tree;
    this.submitted = permitted.tree;
    for (const note of permitted.notes) this.notes.add(note);
    for (const flag of permitted.flags) this.flags.add(flag);
    return permitted.notes;
  }

  /** Spends a test run on the permitted part of `tree`, and returns the results of the shown tests. */
  async submit(tree: Tree): Promise<TestRun & { dropped: string[] }> {
    const { suite, problem, corrupted } = this;
    const elapsed = secondsSince(this.started);
    const dropped = await this.settle(tree);
    const patch = { problem, edits: this.submitted.editsSince(corrupted) };
    const all = await testPatch(suite, patch);
    // An agent that goes on working always waits for both runs. A faster answer would tell it that the unseen tests pass.
    const isSame = !hidesTests(problem) || (all.solved && !this.hasUnseenTests);
    const shown = isSame ? all : await testPatch(suite, patch, { tests: 'shown' });
    // The flag stays on the attempt, because the agent could use what it learned by tampering in a later, clean
    // submission.
    for (const flag of shown.flags ?? []) if (isTampering(flag)) this.flags.add(flag);
    this.tree = tree;
    this.testRuns++;
    this.isReached = shown.solved && !this.hasUnseenTests;
    this.submissions.push({
      submission: this.testRuns,
      patch_id: all.patch_id,
      patch: putBlob(suite.workspace, unifiedDiff(corrupted, this.submitted)),
      solved: all.solved,
      score: all.score as number,
      still_failing: all.failing.length,
      passed_shown: shown.solved,
      tool_calls: this.toolCalls,
      elapsed_seconds: elapsed,
    });
    return { ...shown, dropped };
  }
}
