// Features that relate an imported task's fix to the source code around it.
import { groupBy } from '../../core/collections.js';
import { type Token, tokenize } from '../../python/tokens.js';
import { isName, textOf, without } from '../measures/tokens.js';
import type { CodeEdit, Family, ImportedTask } from './family.js';

const columns = {
  functions_changed: ['INTEGER', 'The number of existing functions that the fix changes'],
  edits_outside_functions: [
    'INTEGER',
    'The number of edits that are outside any function, in the body of a module or a class',
  ],
  callers: ['INTEGER', 'The number of distinct functions that call the changed functions'],
  new_names: [
    'INTEGER',
    'The number of distinct names that the fix adds to a file and that were not in that file before',
  ],
  new_phrases: [
    'INTEGER',
    'The number of distinct sequences of three tokens that the fix adds to a file and that were not in that file before',
  ],
} as const;

const phrasesIn = (tokens: Token[]): string[] =>
  tokens.slice(2).map((_, at) =>
    tokens
      .slice(at, at + 3)
      .map(textOf)
      .join(' '),
  );

/** Measures how much of the fix could not have been copied from the file that it changes. */
function noveltyOf(
  fix: CodeEdit[],
  { readFile, holdsFix }: NonNullable<ImportedTask['placement']>,
): { new_names: number; new_phrases: number } {
  const novelty = { new_names: 0, new_phrases: 0 };
  for (const [path, edits] of groupBy(fix, (edit) => edit.path)) {
    const file = tokenize(readFile(path)).map(({ tokens }) => tokens);
    const [added, removed] = [edits.flatMap((edit) => edit.added), edits.flatMap((edit) => edit.removed)];
    const unknown = (itemsOf: (tokens: Token[]) => string[]): number => {
      const [own, present] = [added.flatMap(itemsOf), file.flatMap(itemsOf)];
      const known = new Set([
        ...(holdsFix ? without(present, own, String) : present),
        ...removed.flatMap(itemsOf),
      ]);
      return new Set(own.filter((item) => !known.has(item))).size;
    };
    novelty.new_names += unknown((tokens) => tokens.filter(isName).map(textOf));
    novelty.new_phrases += unknown(phrasesIn);
  }
  return novelty;
}

export const placement = {
  name: 'placement',
  columns,
  ofTask({ fix, placement }) {
    if (!placement) return {};
    const { functions, graph, editsOutside } = placement;
    const calls = graph.calls.filter(({ callee_id }) => functions.includes(callee_id));
    return {
      functions_changed: functions.length,
      edits_outside_functions: editsOutside,
      callers: functions.length ? new Set(calls.map(({ caller_id }) => caller_id)).size : null,
      ...noveltyOf(fix, placement),
    };
  },
} satisfies Family<typeof columns>;
