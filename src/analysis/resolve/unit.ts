// One file during resolution: its slots as cells, and its functions and classes as values.
import {
  ANYTHING,
  type CallableFacts,
  type ClassFacts,
  type Fact,
  type FlowFacts,
  NOTHING,
  SCALAR,
  type Slot,
} from '../flow/facts.js';
import { receiverIn } from './hierarchy.js';
import type { Program } from './program.js';
import {
  ANY,
  type Callable,
  type Cell,
  type ClassInfo,
  constantCell,
  NO_CELL,
  SCALAR_CELL,
} from './values.js';

export class Unit {
  readonly callables: Callable[];
  readonly classes: ClassInfo[];
  /** Names that this file imports from a module of the repository, where the module or the name is missing. */
  readonly failedImports = new Set<string>();
  private readonly cells: (Cell | undefined)[];

  constructor(
    private readonly program: Program,
    readonly path: string,
    readonly flow: FlowFacts,
    /** The call graph node of the file's first function. */
    readonly firstNode: number,
  ) {
    this.cells = new Array(flow.slotCount).fill(undefined);
    this.cells[NOTHING] = NO_CELL;
    this.cells[SCALAR] = SCALAR_CELL;
    this.cells[ANYTHING] = constantCell(ANY);
    this.classes = flow.classes.map((facts) => this.classOf(facts));
    this.callables = flow.callables.map((facts) => this.callableOf(facts));
  }

  /** The cell of a slot. */
  at(slot: Slot): Cell {
    this.cells[slot] ??= this.program.cell();
    return this.cells[slot];
  }

  /** `caller` is the node of the function that the fact is in, or -1. */
  forEachFact(visit: (fact: Fact, caller: number) => void): void {
    this.flow.bodies.forEach((body, index) => {
      for (const fact of body) visit(fact, index === 0 ? -1 : this.firstNode + index - 1);
    });
  }

  /** Gives `self` and `cls` their values, once it is known which classes have subclasses. */
  bindReceivers(): void {
    for (const { facts, owner, parameters, positionalCount } of this.callables) {
      const receives = facts.method?.receives ?? 'nothing';
      if (owner && receives !== 'nothing' && positionalCount > 0)
        parameters[0]?.add(receiverIn(owner, facts.name, receives));
    }
  }

  private callableOf(facts: CallableFacts): Callable {
    const callable: Callable = {
      facts,
      node: facts.row < 0 ? -1 : this.firstNode + facts.row,
      parameters: facts.parameters.map(([, , slot]) => this.at(slot)),
      owner: facts.method && this.classes[facts.method.owner],
      returnType: this.at(facts.returnType),
      positionalCount: 0,
      returns: this.at(facts.result),
      extraArgs: undefined,
      extraKeywords: undefined,
      registered: undefined,
      variants: [],
    };
    for (const [, kind, slot] of facts.parameters) {
      if (kind === 'positional') callable.positionalCount++;
      if (kind !== 'args' && kind !== 'kwargs') continue;
      const extra = this.program.container(kind === 'args' ? 'tuple' : 'dict');
      callable[kind === 'args' ? 'extraArgs' : 'extraKeywords'] = extra;
      this.at(slot).add(extra);
    }
    if (facts.yields !== undefined) {
      const generator = this.program.container('list', callable);
      this.at(facts.yields).flowTo(generator.items);
      this.at(facts.returns).add(generator);
    }
    return callable;
  }

  private classOf(facts: ClassFacts): ClassInfo {
    const cellsByName = (entries: [string, Slot][]) =>
      new Map(entries.map(([name, slot]) => [name, this.at(slot)]));
    const info: ClassInfo = {
      facts,
      bases: facts.bases.map((slot) => this.at(slot)),
      metaclass: this.at(facts.metaclass),
      members: cellsByName(facts.members),
      declared: cellsByName(facts.declared),
      fields: new Map(),
      fieldNames: new Set([...facts.assigned, ...facts.declared.map(([name]) => name)]),
      mro: [],
      family: [],
      foreignBases: new Set(),
      interceptsReads: false,
      contents: undefined,
      variants: new Map(),
    };
    info.mro.push(info);
    info.family.push(info);
    this.program.classes.push(info);
    for (const name of info.members.keys()) this.program.memberNames.add(name);
    for (const name of facts.computed) this.program.computedMemberNames.add(name);
    for (const name of info.fieldNames) this.program.storedNames.add(name);
    return info;
  }
}
