// An agent's colour depends on its name and on the other agents in the workspace, so it is the same in every figure.
// The agent's configurations get shades of that colour.
import { groupBy } from '../core/collections.js';
import { hashBytes } from '../core/hash.js';
import { AgentList } from '../study/agent-list.js';
import type { Solver } from '../study/solvers.js';
import { COLOURS, INK, SHAPES } from './theme.js';

export interface Style {
  colour: string;
  shape: string;
}

/** Toward black for a negative amount, and toward white for a positive one. */
function shaded(colour: string, amount: number): string {
  const channel = (hex: string): string => {
    const value = Number.parseInt(hex, 16);
    return Math.round(value + Math.abs(amount) * ((amount > 0 ? 255 : 0) - value))
      .toString(16)
      .padStart(2, '0');
  };
  return colour.replace(/[0-9a-f]{2}/g, channel);
}

export class Styles {
  readonly #agents = new Map<string, { colour: string; shape: number }>();
  readonly #agentOf: Map<string, string>;
  readonly #solversOf: Map<string, string[]>;

  constructor(
    solvers: readonly Solver[],
    readonly agents = new AgentList(solvers),
  ) {
    const byAgent = groupBy(solvers, ({ agent }) => agent);
    this.#solversOf = new Map([...byAgent].map(([agent, own]) => [agent, own.map(({ solver }) => solver)]));
    this.#agentOf = new Map(solvers.map(({ solver, agent }) => [solver, agent]));
    const uses = COLOURS.map(() => 0);
    for (const agent of byAgent.keys()) {
      if (agent === 'oracle' || agent === 'noop') continue;
      // Start from the colour that the name hashes to, and move on if another colour has been used less often. This
      // way, adding an agent rarely changes the colours of the other agents.
      let at = Number.parseInt(hashBytes(agent).slice(0, 8), 16) % (COLOURS.length - 1);
      while (uses[at] !== Math.min(...uses)) at = (at + 1) % COLOURS.length;
      this.#agents.set(agent, { colour: COLOURS[at] as string, shape: at + (uses[at] as number) });
      uses[at] = (uses[at] as number) + 1;
    }
    this.#separate(agents.chosen);
  }

  /** A workspace can have more agents than colours. If two chosen agents share a colour, the later gets a free one. */
  #separate(chosen: readonly Solver[]): void {
    const own = [...new Set(chosen.flatMap(({ agent }) => this.#agents.get(agent) ?? []))];
    for (const [at, style] of own.entries()) {
      const used = own.map(({ colour }) => colour);
      const free = COLOURS.findIndex((colour) => !used.includes(colour));
      if (free >= 0 && used.indexOf(style.colour) < at)
        Object.assign(style, { colour: COLOURS[free], shape: free });
    }
  }

  colourOf(agent: string): string {
    return this.#agents.get(agent)?.colour ?? INK.line;
  }

  /** `siblings` lists the agent's series in this figure. It decides the shades if the series are not plain solvers. */
  of(agent: string, series: string, siblings: readonly string[]): Style {
    const family = siblings.every((name) => this.#agentOf.get(name) === agent)
      ? (this.#solversOf.get(agent) ?? [])
      : siblings;
    const place = Math.max(0, family.indexOf(series));
    const first = this.#agents.get(agent)?.shape ?? Number(agent === 'noop');
    return {
      colour: shaded(
        this.colourOf(agent),
        family.length > 1 ? 0.35 - (0.85 * place) / (family.length - 1) : 0,
      ),
      shape: SHAPES[(first + place) % SHAPES.length] as string,
    };
  }

  /** A style for each distinct series of the rows. */
  forRows(rows: readonly { agent: string; series: string }[]): Map<string, Style> {
    const order = [...this.#agentOf.keys()];
    return new Map(
      [...groupBy(rows, ({ agent }) => agent)].flatMap(([agent, own]) => {
        const names = [...new Set(own.map(({ series }) => series))].sort(
          (a, b) => order.indexOf(a) - order.indexOf(b),
        );
        return names.map((name): [string, Style] => [name, this.of(agent, name, names)]);
      }),
    );
  }
}
