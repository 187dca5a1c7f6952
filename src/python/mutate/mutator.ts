// What a mutator is.
import type { Span } from '../syntax.js';
import type { Body, MutationSite } from './body.js';

/** The kind of rule that correct code follows and that a bug breaks. */
export type Invariant =
  | 'arithmetic'
  | 'boundary'
  | 'budget'
  | 'containment'
  | 'data_flow'
  | 'empty_input'
  | 'logic'
  | 'ordering'
  | 'precedence'
  | 'state'
  | 'validation';

/** New text for a range of the decoded file. */
export interface Change extends Span {
  text: string;
}

export interface Mutator {
  name: string;
  /** The invariant that its mutants tend to break. */
  invariant: Invariant;
  /**
   * Called for every node of the body. Each change is one mutant, and must look like code that a person could write.
   */
  mutate(site: MutationSite, body: Body): Change[];
}
