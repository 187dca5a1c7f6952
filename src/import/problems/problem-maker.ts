// Makes and validates the problems of one repository, from a file of Breakpoint's problems.
import { seededOrder } from '../../core/random.js';
import { findGroup } from '../../corruptions/neighbourhoods.js';
import { readRows } from '../../db/read.js';
import type { Executor } from '../../jobs/executor.js';
import { confirmEdits } from '../../pipeline/corrupt/candidates.js';
import { type PreparedRepo, prepareRepo } from '../../pipeline/corrupt/prepared-repo.js';
import type { Stage } from '../../pipeline/stage.js';
import { openCallGraph } from '../../pytest/evidence.js';
import { Tree } from '../../repos/tree.js';
import { analysisId } from '../../schema/ids.js';
import { type Member, memberSchema } from '../../schema/set.js';
import type { Problem, Repo } from '../../schema/subjects.js';
import type { TheirProblem } from './breakpoint-file.js';
import { placeProblem } from './their-target.js';

/** Breakpoint keeps the functions of one problem within this many calls of each other. */
const MAX_DISTANCE = 4;

export class ProblemMaker {
  private constructor(
    private readonly prepared: PreparedRepo,
    private readonly tree: Tree,
    private readonly members: Map<string, Member>,
    private readonly minFailing: number,
  ) {}

  static async open(stage: Stage, executor: Executor, repo: Repo, minFailing: number): Promise<ProblemMaker> {
    const place = { repo_id: repo.id, analysis_id: analysisId(repo) };
    const scores = await readRows<Member>(
      stage.workspace,
      'SELECT s.* FROM difficulty_scores s JOIN functions f USING (function_id) WHERE f.repo = $repo',
      { repo: repo.name },
    );
    const members = scores.map((row) =>
      memberSchema.parse({ ...row, ...place, problem_id: null, stratum: null }),
    );
    return new ProblemMaker(
      await prepareRepo(stage, executor, place),
      Tree.open(stage.workspace, repo.snapshot),
      new Map(members.map((member) => [member.function_id, member])),
      minFailing,
    );
  }

  memberOf({ targets }: Problem): Member {
    return this.members.get(targets[0]?.function_id as string) as Member;
  }

  /** Returns the problem, or a string that says why it was rejected. */
  async make(problem: TheirProblem): Promise<Problem | string> {
    const placed = await placeProblem(problem, this.tree, [...this.prepared.functions.values()]);
    if (typeof placed === 'string') return placed;
    const candidate = await confirmEdits(this.prepared, placed.edits, this.minFailing, placed);
    return candidate.rejection ?? candidate.problem;
  }

  /** Combines related problems into groups of `size`. Each problem is used in at most one group. */
  async grouped(singles: Problem[], size: number): Promise<Problem[]> {
    const graph = await openCallGraph(this.prepared.stage.workspace, this.prepared.analysis);
    const byFunction = new Map(
      singles
        .filter(({ targets }) => targets.length === 1)
        .map((one) => [this.memberOf(one).function_id, one]),
    );
    let free = seededOrder([...byFunction.keys()], 0, String);
    const wanted = { size, relation: 'related', maxDistance: MAX_DISTANCE } as const;
    const groups: Problem[][] = [];
    for (let [first] = free; first !== undefined; [first] = free) {
      const alike = free
        .slice(1)
        .filter((id) => byFunction.get(id)?.method === byFunction.get(first)?.method);
      const group = findGroup(graph, wanted, first, alike) ?? [first];
      if (group.length === size) groups.push(group.map((id) => byFunction.get(id) as Problem));
      free = free.filter((id) => !group.includes(id));
    }
    const candidates = await Promise.all(
      groups.map((group) => {
        const parts = group.map((problem) => ({ rejection: null, problem }));
        return confirmEdits(this.prepared, parts, this.minFailing, { relation: 'related' });
      }),
    );
    return candidates.flatMap((one) => (one.rejection === null ? one.problem : []));
  }
}
