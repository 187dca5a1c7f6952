// Which agents a figure or a table shows, in which order, and under which names. A new name is only a label. It is
// applied after the numbers are computed, so it never merges two agents.
import { checkChoice, checkName } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { someNames } from '../core/wording.js';
import { sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { splitList } from './expressions.js';
import { type Notice, noticesOf } from './notices.js';
import { openStudy, selection } from './open-study.js';
import { resolveName, type Solver } from './solvers.js';
import type { Results, Study, StudyFilters } from './study.js';

export interface AgentOptions {
  /** Only these agents, in this order. A name may also be that of a solver, which is an agent in one configuration. */
  agents?: readonly string[] | undefined;
  /** `rate` puts the highest rate first, and `name` sorts by the names that are shown. Default: the order of `agents`. */
  order?: 'rate' | 'name' | undefined;
  /** The name to show for an agent or a solver. */
  rename?: Readonly<Record<string, string>> | undefined;
}

/** What follows a solver's name in the name of a series: settings, a set, or a method. */
const AFTER_NAME = /^($| \(| on |, )/;

export class AgentList {
  /** Every name of an agent or a solver, longest first. */
  readonly #names: { name: string; agent: string }[];

  constructor(
    readonly all: readonly Solver[],
    readonly labels: ReadonlyMap<string, string> = new Map(),
    /** The solvers that the user chose by name. */
    readonly chosen: readonly Solver[] = [],
    /** Empty if the user asked for no order. */
    readonly ordered: readonly Solver[] = [],
  ) {
    this.#names = all
      .flatMap(({ solver, agent }) => [solver, agent].map((name) => ({ name, agent })))
      .sort((a, b) => b.name.length - a.name.length);
  }

  #ownerOf(series: string): { name: string; agent: string } | undefined {
    return this.#names.find(
      ({ name }) => series.startsWith(name) && AFTER_NAME.test(series.slice(name.length)),
    );
  }

  /** A new name for an agent keeps the settings after it: "gpt (4 calls)" becomes "GPT (4 calls)". */
  readonly nameOf = (series: string): string => {
    const owner = this.#ownerOf(series);
    const old = [owner?.name, owner?.agent].find((name) => name !== undefined && this.labels.has(name));
    return old === undefined ? series : this.labels.get(old) + series.slice(old.length);
  };

  /** In the order that the user asked for. If the user asked for none, the items stay as they are. */
  inOrder<T>(items: readonly T[], seriesOf: (item: T) => string): T[] {
    const placeOf = (item: T): number => {
      const name = this.#ownerOf(seriesOf(item))?.name;
      return this.ordered.findIndex(({ solver, agent }) => solver === name || agent === name);
    };
    return items
      .map((item) => ({ item, place: placeOf(item) }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  }

  /** Notices use the stored names. If a text has the stored name of a renamed agent, this sentence explains it. */
  keyFor(text: string): string | false {
    const pairs = this.all.flatMap(({ solver, agent, runs }) => {
      const isMentioned = (name: string): boolean =>
        text.includes(JSON.stringify(name)) ||
        text.includes(`'${name}'`) ||
        text.includes(`${name} is not a language model`);
      const old = [solver, agent, ...runs].find(isMentioned);
      const label = this.nameOf(old === agent ? agent : solver);
      return old === undefined || this.nameOf(solver) === solver || label === old
        ? []
        : `${JSON.stringify(old)} is shown as ${JSON.stringify(label)}`;
    });
    return pairs.length > 0 && `${[...new Set(pairs)].join(', and ')}.`;
  }
}

/** The stored name of the agent or solver that the user means. A run stands for its solver, if that has no other run. */
function storedName(all: readonly Solver[], given: string, flag: string): string {
  const isKnown = (name: string): boolean =>
    all.some(({ solver, agent }) => name === solver || name === agent);
  const known = [given, `replay:${given}`].find(isKnown);
  if (known !== undefined) return known;
  let found: Solver;
  try {
    [found] = resolveName(all, given).found as [Solver];
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${flag}: ${error.message}`) : error;
  }
  if (found.runs.length === 1) return found.solver;
  throw new InputError(
    `${flag} takes agents, and ${JSON.stringify(given)} is only one of the ${found.runs.length} runs of ${JSON.stringify(found.solver)}. Write ${JSON.stringify(found.solver)}. To count only that run, add --where "run = ${sqlString(given)}".`,
  );
}

function chosenSolvers(all: readonly Solver[], given: readonly string[]): Solver[] {
  const known = new Set(all.flatMap(({ solver, agent, runs }) => [solver, agent, ...runs]));
  // A name may itself contain a comma.
  const names = given.flatMap((text) => (known.has(text) ? text : splitList([text])));
  if (names.length === 0) throw new InputError('--agents needs at least one name.');
  const stored = names.map((name) => storedName(all, name, '--agents'));
  return [
    ...new Set(stored.flatMap((name) => all.filter(({ solver, agent }) => [solver, agent].includes(name)))),
  ];
}

function labelsOf(all: readonly Solver[], rename: NonNullable<AgentOptions['rename']>): Map<string, string> {
  const labels = new Map<string, string>();
  for (const [given, label] of Object.entries(rename)) {
    const name = storedName(all, given, '--rename');
    if (labels.has(name))
      throw new InputError(`--rename gives ${JSON.stringify(name)} two names. Remove one of them.`);
    labels.set(name, checkName(label, 'renamed agent').trim());
  }
  return labels;
}

/** A reader would take two agents with one name for one agent. */
function checkDistinct({ nameOf }: AgentList, shown: readonly Solver[]): void {
  for (const [at, one] of shown.entries()) {
    const namesOf = ({ solver, agent }: Solver, isSameAgent: boolean): string[] =>
      (isSameAgent ? [solver] : [solver, agent]).map(nameOf);
    for (const other of shown.slice(0, at)) {
      const isSameAgent = one.agent === other.agent;
      const name = namesOf(one, isSameAgent).find((own) => namesOf(other, isSameAgent).includes(own));
      if (name !== undefined)
        throw new InputError(
          `--rename would show both ${JSON.stringify(other.solver)} and ${JSON.stringify(one.solver)} as ${JSON.stringify(name)}. Give them different names. Renaming does not combine agents.`,
        );
    }
  }
}

type Present = Solver & { isCheck: boolean };

/** The solvers that have counted attempts under the other filters, with the highest rate first. */
async function presentSolvers(results: Results, filters: StudyFilters): Promise<Present[]> {
  const rows = await rowsOf<{ solver: string; is_check: boolean }>(
    results.index,
    `SELECT solver, bool_or(is_check) AS is_check FROM (
       SELECT solver, bool_or(is_check) AS is_check, avg(y) AS rate FROM (${(await selection(results, filters)).rows})
       WHERE y IS NOT NULL GROUP BY solver, problem_id
     ) GROUP BY solver ORDER BY round(avg(rate), 12) DESC, solver`,
  );
  return rows.flatMap(({ solver, is_check }) =>
    results.solvers.all.filter((one) => one.solver === solver).map((one) => ({ ...one, isCheck: is_check })),
  );
}

function choiceNotices(list: AgentList, present: Present[], shown: Present[]): Notice[] {
  const contestants = (solvers: Present[]): Present[] => solvers.filter(({ isCheck }) => !isCheck);
  const [kept, total] = [contestants(shown), contestants(present).length];
  const names = (solvers: readonly Solver[]): string =>
    someNames(
      solvers.map(({ solver }) => list.nameOf(solver)),
      6,
    );
  const absent = list.chosen.filter(({ agent }) => !shown.some((one) => one.agent === agent));
  const unit =
    present.length > new Set(present.map(({ agent }) => agent)).size ? 'configurations of agents' : 'agents';
  return noticesOf(
    [
      'filter',
      kept.length < total &&
        (kept.length === 0
          ? 'Only the checks are included.'
          : `Only ${kept.length} of the ${total} ${unit} ${kept.length === 1 ? 'is' : 'are'} included: ${names(kept)}.`),
    ],
    ['left_out', absent.length > 0 && `There are no attempts to count for ${names(absent)}.`],
  );
}

/** Opens the study of the chosen agents. Its notices say which agents those are. */
export async function openChosen(
  results: Results,
  options: StudyFilters & AgentOptions,
): Promise<{ study: Study; agents: AgentList }> {
  const { all } = results.solvers;
  if ((options.agents ?? options.order ?? options.rename) === undefined)
    return { study: await openStudy(results, options), agents: new AgentList(all) };
  const order =
    options.order === undefined ? undefined : checkChoice(options.order, '--order', ['rate', 'name']);
  const chosen = options.agents ? chosenSolvers(all, options.agents) : [];
  const labels = labelsOf(all, options.rename ?? {});
  const present = await presentSolvers(results, options);
  const shown = options.agents
    ? chosen.flatMap(({ solver }) => present.filter((one) => one.solver === solver))
    : present;
  if (shown.length === 0 && present.length > 0)
    throw new InputError(
      `None of the agents in --agents has attempts to count here. These have some: ${someNames(present.map(({ solver }) => solver))}.`,
    );
  const { nameOf } = new AgentList(all, labels);
  const orders = {
    rate: present,
    name: shown.toSorted((a, b) => nameOf(a.solver).localeCompare(nameOf(b.solver), 'en', { numeric: true })),
  };
  const agents = new AgentList(all, labels, chosen, order ? orders[order] : chosen);
  if (labels.size > 0) checkDistinct(agents, shown);
  const within = `solver IN (${chosen.map(({ solver }) => sqlString(solver)).join(', ')})`;
  const study = await openStudy(results, { ...options, ...(options.agents && { within }) });
  const notices = [...choiceNotices(agents, present, shown), ...study.notices];
  return { study: { ...study, notices }, agents };
}
