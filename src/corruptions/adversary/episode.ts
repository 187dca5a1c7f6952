// The episode in which a model writes a bug in one function, and the tool that submits the bug.
import { z } from 'zod';
import { type Budgets, Episode } from '../../agents/episode.js';
import { describeFailures } from '../../agents/feedback.js';
import { fill, PROMPTS } from '../../agents/prompts.js';
import { functionCode } from '../../agents/tools/submission.js';
import { defineTool } from '../../agents/tools/tool.js';
import { READING_TOOLS } from '../../agents/tools/toolset.js';
import { InputError } from '../../core/errors.js';
import { unfenced } from '../../core/markdown.js';
import { compileFault } from '../../grading/rules.js';
import type { Evidence } from '../../pytest/evidence.js';
import type { PooledSuite } from '../../pytest/suite.js';
import { EditError, replaceFunction } from '../../python/edit.js';
import type { Tree } from '../../repos/tree.js';
import type { Target } from '../../schema/fields.js';
import type { Problem } from '../../schema/subjects.js';
import { confirm } from '../confirm.js';
import type { Threshold } from '../shortlist.js';
import { countFunctions } from '../test-functions.js';
import { BUG_PROMPTS } from './prompts.js';
import { reviewBug } from './review.js';

type Refusal = keyof typeof BUG_PROMPTS.rejected;

export class BugEpisode extends Episode {
  /** The correct code. Submissions never change this tree. */
  readonly tree: Tree;
  readonly verdicts: (Refusal | 'accepted')[] = [];
  /** The candidate problem from the last submission, if the tests were run on it. */
  candidate: Problem | undefined;

  constructor(
    readonly suite: PooledSuite,
    readonly target: Target,
    readonly least: Threshold,
    private readonly evidence: Evidence,
    budgets: Budgets,
  ) {
    super(budgets);
    this.tree = suite.tree;
  }

  /** A bug that is rejected before the tests run costs a tool call, but no test run. */
  async submit(code: string): Promise<string> {
    const { suite, target, tree, least, evidence } = this;
    this.candidate = undefined;
    const content = await replaceFunction(tree.read(target.path), target, code).catch((error: unknown) => {
      throw error instanceof EditError ? this.refusal('invalid', error.message) : error;
    });
    const fault = await suite.compute(() => compileFault(suite, content));
    if (fault) throw this.refusal('invalid', `${target.path} does not compile: ${fault}`);
    const flaw = await reviewBug(tree.read(target.path), content, target);
    if (flaw) throw this.refusal(flaw);

    const candidate = await suite.compute(() =>
      confirm(
        suite,
        {
          method: 'llm',
          targets: [target],
          bugs: [],
          relation: null,
          corrupted: tree.with(target.path, content),
        },
        evidence,
      ),
    );
    if (candidate === 'invalid') throw this.refusal('invalid');
    this.testRuns++;
    this.candidate = candidate;
    const verdict = this.verdictOn(candidate);
    this.verdicts.push(verdict);
    this.isReached = verdict === 'accepted';
    const count = candidate.failing.length;
    const said =
      verdict === 'accepted'
        ? BUG_PROMPTS.accepted
        : fill(BUG_PROMPTS.rejected[verdict], { count, failing: least.failing });
    return count ? `${said}\n\n${describeFailures(suite.baseline, candidate)}` : said;
  }

  private verdictOn({ outcome, failing }: Problem): Refusal | 'accepted' {
    if (outcome === 'timeout' || outcome === 'crashed') return outcome;
    if (failing.length < this.least.failing) return 'too_few_failing';
    return countFunctions(this.suite.baseline, failing) < this.least.testFunctions
      ? 'one_test_function'
      : 'accepted';
  }

  private refusal(reason: Refusal, cause = ''): InputError {
    this.verdicts.push(reason);
    return new InputError(`${fill(BUG_PROMPTS.rejected[reason], { cause })}\n${BUG_PROMPTS.unspent}`);
  }
}

export const submitBug = defineTool({
  name: 'submit_bug',
  description: BUG_PROMPTS.tool,
  parameters: z.object({ code: functionCode }),
  run: (episode: BugEpisode, { code }) => episode.submit(unfenced(code)),
});

/** All the fixed text that the model can get. It is part of the id of each attempt to write a bug. */
export const ALL_BUG_PROMPTS = [
  BUG_PROMPTS,
  PROMPTS,
  [...READING_TOOLS, submitBug].map(({ schema }) => schema),
];
