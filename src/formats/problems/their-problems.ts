// Makes and validates one repository's share of a file of Breakpoint's problems.
import { seededOrder } from '../../core/random.js';
import { type Member, memberSchema, type Problem, type Repo } from '../../core/records.js';
import { CallGraph } from '../../corruptions/call-graph.js';
import { findGroup } from '../../corruptions/neighbourhoods.js';
import { withWrittenBug } from '../../corruptions/written.js';
import { readRows } from '../../db/read.js';
import type { Executor } from '../../jobs/executor.js';
import { analysisId } from '../../jobs/keys.js';
import {
  confirmed,
  judged,
  type Made,
  openWorkshop,
  type Workshop,
} from '../../pipeline/problems/workshop.js';
import type { Stage } from '../../pipeline/stage.js';
import { EditError } from '../../python/functions.js';
import { Tree } from '../../repos/tree.js';
import type { TheirProblem } from './breakpoint-file.js';
import { type Part, partsOf } from './their-target.js';

/** Breakpoint keeps the functions of one problem within this many calls of each other. */
const MAX_DISTANCE = 4;

export class TheirProblems {
  private constructor(
    private readonly shop: Workshop,
    private readonly tree: Tree,
    private readonly members: Map<string, Member>,
    private readonly minFailing: number,
  ) {}

  static async open(
    stage: Stage,
    executor: Executor,
    repo: Repo,
    minFailing: number,
  ): Promise<TheirProblems> {
    const place = { repo_id: repo.id, analysis_id: analysisId(repo) };
    const scores = await readRows<Member>(
      stage.workspace,
      'SELECT s.* FROM difficulty_scores s JOIN functions f USING (function_id) WHERE f.repo = $repo',
      { repo: repo.name },
    );
    const members = scores.map((row) =>
      memberSchema.parse({ ...row, ...place, problem_id: null, stratum: null }),
    );
    return new TheirProblems(
      await openWorkshop(stage, executor, place),
      Tree.open(stage.workspace, repo.snapshot),
      new Map(members.map((member) => [member.function_id, member])),
      minFailing,
    );
  }

  memberOf({ targets }: Problem): Member {
    return this.members.get(targets[0]?.function_id as string) as Member;
  }

  /** Text is the reason why it is no problem. */
  async make(problem: TheirProblem): Promise<Problem | string> {
    const parts = await partsOf(problem, this.tree, [...this.shop.functions.values()]);
    if (typeof parts === 'string') return parts;
    const made = await Promise.all(
      parts.map((part) => this.confirm(part, parts.length > 1 ? 1 : this.minFailing)),
    );
    const [first, ...others] = made.flatMap((one) => (one.rejection === null ? one.candidate : []));
    if (!first) return made[0]?.rejection as string;
    const whole = others.length
      ? await this.combine([first, ...others], null)
      : judged(first, this.minFailing);
    return whole.rejection ?? whole.candidate;
  }

  /** Groups of `size` related problems, each in one group at most. */
  async grouped(singles: Problem[], size: number): Promise<Problem[]> {
    const graph = await CallGraph.open(this.shop.stage.workspace, this.shop.analysis);
    const byFunction = new Map(
      singles
        .filter(({ targets }) => targets.length === 1)
        .map((one) => [this.memberOf(one).function_id, one]),
    );
    let free = seededOrder([...byFunction.keys()], 0, String);
    const groups: Problem[][] = [];
    for (let [first] = free; first !== undefined; [first] = free) {
      const alike = free
        .slice(1)
        .filter((id) => byFunction.get(id)?.method === byFunction.get(first)?.method);
      const group = findGroup(
        graph,
        { size, relation: 'related', maxDistance: MAX_DISTANCE },
        first,
        alike,
      ) ?? [first];
      if (group.length === size) groups.push(group.map((id) => byFunction.get(id) as Problem));
      free = free.filter((id) => !group.includes(id));
    }
    const made = await Promise.all(
      groups.map((group) => this.combine(group as [Problem, ...Problem[]], 'related')),
    );
    return made.flatMap((one) => (one.rejection === null ? one.candidate : []));
  }

  private async confirm({ target, corruption }: Part, minFailing: number): Promise<Made> {
    try {
      if (corruption.method === 'written')
        await withWrittenBug(this.tree.read(target.path), target, corruption.writing);
    } catch (error) {
      if (error instanceof EditError) return { rejection: 'invalid' };
      throw error;
    }
    return confirmed(this.shop, target.function_id, corruption, minFailing);
  }

  private async combine(
    [first, ...others]: [Problem, ...Problem[]],
    relation: Problem['relation'],
  ): Promise<Made> {
    const { executor, ids } = this.shop;
    const parts: [string, ...string[]] = [first.id, ...others.map(({ id }) => id)];
    return judged(await executor.run({ kind: 'combine', ...ids, parts, relation }), this.minFailing);
  }
}
