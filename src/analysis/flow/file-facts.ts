// The facts of one file while they are being gathered.
import type { Definition } from '../../python/definitions.js';
import type { Grammar } from '../../python/grammar.js';
import type { ParsedModule } from '../../python/parse.js';
import type { SyntaxNode } from '../../python/syntax.js';
import { emptyFacts, type Fact, type Slot } from './facts.js';

export class FileFacts {
  readonly facts = emptyFacts();
  readonly rows: Map<SyntaxNode, number>;
  /** Function bodies wait here until the code around them is done, as they do when Python runs. */
  readonly pending: (() => void)[] = [];
  /** Module-level names as functions see them: with the values they have once the module has run. */
  readonly globals = new Map<string, Slot>();
  readonly assignedGlobals = new Set<string>();
  /** Names that some `nonlocal` statement lists. An inner function may change these at any time. */
  readonly nonlocalNames: Set<string>;
  /** For a slot that only joins others, those others. */
  readonly joined = new Map<Slot, Slot[]>();
  /** The fact whose result each slot is. */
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

  /** Whether a slot holds a function, class or container as it is written. */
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
