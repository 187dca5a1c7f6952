// Lists the mutants of one function.
import { assemble } from '../edit.js';
import { readSource } from '../encoding.js';
import { type FunctionRef, locateFunction } from '../functions.js';
import { Body } from './body.js';
import type { Invariant } from './mutator.js';
import { MUTATORS } from './mutators.js';

export interface Mutant {
  /** Identifies the mutant within its function. It does not change when other parts of the file are edited. */
  key: string;
  mutator: string;
  invariant: Invariant;
  /** The first line that changes. */
  line: number;
  before: string;
  after: string;
  /** Makes the whole file. Every byte outside the change is kept. */
  content(): Buffer;
}

/** Every distinct mutant, in the order of the source. Functions nested in this one are left alone. */
export async function listMutants(source: Buffer, ref: FunctionRef): Promise<Mutant[]> {
  const decoded = readSource(source);
  const { module, definition } = await locateFunction(decoded.text, ref);
  const { text, lines } = module;
  const body = new Body(module, definition);
  const mutants = new Map<string, Mutant>();
  for (const site of body.sites) {
    for (const mutator of MUTATORS) {
      for (const { start, end, text: after } of mutator.mutate(site, body)) {
        const before = text.slice(start, end);
        const key = `${start - definition.node.start}:${end - start}:${after}`;
        if (after === before || mutants.has(key)) continue;
        mutants.set(key, {
          key,
          mutator: mutator.name,
          invariant: mutator.invariant,
          line: lines.lineAt(start + (/^\r?\n?/.exec(before)?.[0].length ?? 0)),
          before,
          after,
          content: () => assemble(source, decoded, [[0, start], after, [end, text.length]]),
        });
      }
    }
  }
  return [...mutants.values()];
}
