// How an imported task's fix sits in the code around it.
import { groupBy } from '../../core/collections.js';
import { type Token, tokenize } from '../../python/tokens.js';
import { isName, textOf, without } from '../measures/tokens.js';
import type { CodeEdit, Family, ImportedTask } from './family.js';

const columns = {
  functions_changed: ['INTEGER', 'Existing functions that the fix changes'],
  edits_outside_functions: ['INTEGER', 'Edits to a module or a class body'],
  callers: ['INTEGER', 'Distinct callers of the changed functions'],
  new_names: ['INTEGER', 'Distinct added names that their file did not hold'],
  new_phrases: ['INTEGER', 'Added runs of three tokens that their file did not hold'],
} as const;

const phrasesIn = (tokens: Token[]): string[] =>
  tokens.slice(2).map((_, at) =>
    tokens
      .slice(at, at + 3)
      .map(textOf)
      .join(' '),
  );

/** How much of the fix could not be copied from its own file. */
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
