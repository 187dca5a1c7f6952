// The facts of one file while they are being gathered.
import type { Definition } from '../../python/definitions.js';
import type { Grammar } from '../../python/grammar.js';
import type { ParsedModule } from '../../python/parse.js';
import type { SyntaxNode } from '../../python/syntax.js';
import { emptyFacts, type Fact, type Slot } from './facts.js';

export class FileFacts {
  readonly facts = emptyFacts();
  readonly rows: Map<SyntaxNode, number>;
  /** Function bodies wait here until the code around them has been processed. Python also runs them later. */
  readonly pending: (() => void)[] = [];
  /** Module-level names, with the values that they have after the module has run. Functions see these values. */
  readonly globals = new Map<string, Slot>();
  readonly assignedGlobals = new Set<string>();
  /** Names that some `nonlocal` statement lists. An inner function may change these at any time. */
  readonly nonlocalNames: Set<string>;
  /** For a slot that is the union of other slots, the list of those slots. */
  readonly joined = new Map<Slot, Slot[]>();
  /** For each slot, the fact that produced it. */
  readonly origins: (Fact | undefined)[] = [];

  constructor(
    readonly module: ParsedModule,
    readonly grammar: Grammar,
    definitions: readonly Definition[],
  ) {
    this.rows = new Map(definitions.map(({ node }, row) => [node, row]));
    for (const _ of definitions) this.facts.bodies.push([]);
    const declarations = module.logicalLines.filter(({ tokens }) => tokens[0].text === 'nonlocal');
    this.nonlocalNames = new Set(declarations.flatMap(({ tokens }) => tokens.map(({ text }) => text)));
  }

  /** Whether a slot comes directly from a function definition, a class definition or a container literal. */
  isLiteral(slot: Slot): boolean {
    const op = this.origins[slot]?.op;
    return op === 'function' || op === 'class' || op === 'container';
  }

  isSuper(slot: Slot): boolean {
    return this.origins[slot]?.op === 'super';
  }

  /** Whether a slot was read out of a container. */
  isElement(slot: Slot): boolean {
    const isRead = (part: Slot): boolean => {
      const origin = this.origins[part];
      return (
        origin?.op === 'getItem' ||
        origin?.op === 'iterate' ||
        (origin?.op === 'call' && origin.name === 'get')
      );
    };
    return this.joined.get(slot)?.some(isRead) ?? isRead(slot);
  }

  slot(): Slot {
    this.origins[this.facts.slotCount] = undefined;
    return this.facts.slotCount++;
  }

  /** The slot that `slots` keeps for a key, made on first use. */
  slotIn(slots: Map<string, Slot>, key: string): Slot {
    let slot = slots.get(key);
    if (slot === undefined) {
      slot = this.slot();
      slots.set(key, slot);
    }
    return slot;
  }
}
