// What a reader must know before trusting a study's numbers. Every result carries this list, in every format.
import type { Estimate } from '../difficulty/adaptive.js';

export interface Notice {
  kind:
    | 'damage'
    | 'filter'
    | 'wrong_check'
    | 'errors'
    | 'pending'
    | 'flaky'
    | 'network'
    | 'flagged'
    | 'blocked'
    | 'graders'
    | 'not_a_model'
    | 'uneven'
    | 'rescaled'
    | 'weighted'
    | 'settings'
    | 'samples'
    | 'left_out'
    | 'adaptive'
    | 'copies'
    | 'no_attempts'
    | 'stubs'
    | 'layout'
    | 'weak_evidence';
  message: string;
}

/** A notice's kind and message, or false in place of the message where it does not apply. */
export type NoticeIf = [kind: Notice['kind'], message: string | false];

export const noticesOf = (...given: NoticeIf[]): Notice[] =>
  given.flatMap(([kind, message]) => (message ? { kind, message } : []));

export const messagesOf = (notices: readonly Notice[]): string[] => notices.map(({ message }) => message);

const asPercent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const estimateText = ({ rate, low, high }: Estimate): string =>
  `${asPercent(rate)} (95% interval ${asPercent(low)} to ${asPercent(high)})`;

/** "20.0% to 30.0%": the share solved if every error counts as unsolved, and if every one counts as solved. */
export const errorBounds = (solved: number, counted: number, errors: number): string =>
  [solved, solved + errors]
    .map((count) => `${((100 * count) / (counted + errors)).toFixed(1)}%`)
    .join(' to ');
