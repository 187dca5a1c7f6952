// Finds the progress of planned runs. Attempts are looked up by id, because another run may have made them.
import { kindOf } from '../../agents/agents.js';
import { costWeight } from '../../agents/region-budgets.js';
import { sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { findPrice } from '../../models/prices.js';
import type { Price } from '../../schema/agent.js';
import type { Run } from '../../schema/subjects.js';
import type { Stage } from '../stage.js';
import type { ChoosingRun } from './adaptive-run.js';
import type { PlannedRun } from './runs.js';

export interface OpenRun extends ChoosingRun {
  price: Price | null;
  /**
   * The attempts that are not graded yet. Attempts that only need grading come first. Attempts that ended in an error
   * come last, so that they cannot block the others.
   */
  missing: Run['plan'];
  /** The ids of attempts that are made and paid for, though perhaps not graded. */
  made: Set<string>;
  /** The known cost of each finished attempt, with the `costWeight` of its problem. */
  costs: { cost: number; weight: number }[];
  /** The sum of those costs, plus the cost of tries that failed or were interrupted. */
  spent: number;
  /** The model name that the server reported, if it was the same in all attempts so far. */
  servedModel: string | undefined;
}

interface AttemptState {
  attempt_id: string;
  /** Null for an attempt that no stored run plans. */
  problem_id: string | null;
  is_made: boolean;
  is_graded: boolean;
  has_failed: boolean;
  cost: number | null;
  lost: number;
  served_model: string | null;
  moved_to: string | null;
}

const ATTEMPT_STATES = `
  SELECT w.attempt_id, a.id IS NOT NULL AS is_made, g.solved IS NOT NULL AS is_graded, coalesce(e.has_failed, false) AS has_failed, a.cost, a.served_model, a.moved_to,
    coalesce(e.lost, 0) AS lost, p.problem_id
  FROM (SELECT unnest(string_split($ids, ',')) AS attempt_id UNION SELECT attempt_id FROM stored.plans WHERE run = $run) w
  LEFT JOIN (SELECT DISTINCT attempt_id, problem_id FROM stored.plans) p ON p.attempt_id = w.attempt_id
  LEFT JOIN stored.attempts a ON a.id = w.attempt_id
  LEFT JOIN stored.current_grades g ON g.answer_id = a.answer_id AND g.grader_version = $grader
  LEFT JOIN (SELECT attempt_id, bool_or(NOT was_stopped) AS has_failed, sum(cost) AS lost FROM stored.attempt_errors GROUP BY ALL) e
    ON e.attempt_id = w.attempt_id
  WHERE a.id IS NOT NULL OR e.attempt_id IS NOT NULL`;

export const priceFor = (spec: string, file: string | undefined): Price | null =>
  kindOf(spec).billing === 'priced' ? findPrice(spec, file) : null;

export const weightOf = ({ request }: PlannedRun, problem: string): number =>
  costWeight(request.regionLines.get(problem));

/** A finished run would send no request to a new endpoint, so its old results would seem to come from that endpoint. */
function checkEndpoint({ name, agent, request, plan, chooser }: ChoosingRun, known: AttemptState[]): void {
  const wanted = request.agent.base_url;
  const wasAsked = wanted === agent.base_url || known.some(({ moved_to }) => moved_to === (wanted ?? ''));
  const graded = new Set(known.flatMap((row) => (row.is_graded ? row.attempt_id : [])));
  if (wasAsked || chooser?.room || plan.some(({ attempt_id }) => !graded.has(attempt_id))) return;
  throw new InputError(
    `The run "${name}" was finished on another endpoint, so no request would be sent to this endpoint. To evaluate this endpoint, give --run a new name. "breakpoint stats" shows the stored results.`,
  );
}

export function withProgress(
  stage: Stage,
  runs: ChoosingRun[],
  prices: string | undefined,
): Promise<OpenRun[]> {
  return withIndex(stage.workspace, async (index) => {
    const open: OpenRun[] = [];
    for (const run of runs) {
      const ids = run.plan.map(({ attempt_id }) => attempt_id).join(',');
      const rows = await rowsOf<AttemptState>(index, ATTEMPT_STATES, {
        ids,
        run: run.name,
        grader: run.grader_version ?? 1,
      });
      const known = new Map(rows.map((row) => [row.attempt_id, row]));
      const made = new Set(rows.filter(({ is_made }) => is_made).map(({ attempt_id }) => attempt_id));
      const lateness = (id: string): number => (known.get(id)?.has_failed ? 1 : made.has(id) ? -1 : 0);
      const costs = rows.flatMap(({ cost, problem_id }) =>
        cost === null ? [] : { cost, weight: weightOf(run, problem_id ?? '') },
      );
      checkEndpoint(run, rows);
      const served = [...new Set(rows.flatMap(({ served_model }) => served_model ?? []))];
      open.push({
        ...run,
        price: priceFor(run.agent.spec, prices),
        missing: run.plan
          .filter(({ attempt_id }) => !known.get(attempt_id)?.is_graded)
          .sort((a, b) => lateness(a.attempt_id) - lateness(b.attempt_id)),
        made,
        servedModel: served.length === 1 ? served[0] : undefined,
        costs,
        spent: sum(costs.map(({ cost }) => cost)) + sum(rows.map(({ lost }) => lost)),
      });
    }
    return open;
  });
}
