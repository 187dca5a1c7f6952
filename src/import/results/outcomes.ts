import { isBlank } from '../tables/grid.js';

export type AttemptOutcome = boolean | 'error' | 'not attempted';

/** This includes the words for TRUE and FALSE that spreadsheets write in other languages. */
const WORDS: [AttemptOutcome, RegExp][] = [
  [
    true,
    /^(1([.,]0*)?(e[+-]?0+)?|100(?:[.,]0*)? ?%|true|t|yes|y|pass(ed)?|(re)?solved|success(ful)?|correct|ok|[✓✔✅]\ufe0f?|wahr|vrai|verdadero|verdadeiro|vero|waar)$/iu,
  ],
  [
    false,
    /^(0([.,]0*)?(e[+-]?0+)? ?%?|false|f|no|n|fail(ed|ure)?|(un|not[ _])(re)?solved|incorrect|wrong|[✗✘❌]|falsch|faux|falso|onwaar)$/iu,
  ],
  ['error', /^(error|errored)$/i],
  ['not attempted', /^(not[ _](attempted|run|submitted)|skipped|pending|missing)$/i],
];

/** Returns undefined if the cell is not an outcome. */
export function outcomeOf(cell: string): AttemptOutcome | undefined {
  return (
    WORDS.find(([, pattern]) => pattern.test(cell))?.[0] ?? (isBlank(cell) ? 'not attempted' : undefined)
  );
}

export const notAnOutcome = (header: string | undefined, cell: string): string =>
  `${JSON.stringify(header)} is ${JSON.stringify(cell.slice(0, 60))}, which is not a valid outcome. Use 1 or 0, true or false, yes or no, "error", or an empty cell for a task that was not attempted. To import a success rate, give the counts in two columns named trials and successes.`;
