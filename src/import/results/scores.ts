// For the tools that give each attempt one or more scores from 0 to 1, under names.
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import type { ReadAttempt } from './format.js';

export function chooseScore(file: string, names: string[], given: string | undefined): string {
  if (given === undefined ? names.length <= 1 : names.length === 0 || names.includes(given))
    return given ?? names[0] ?? '';
  throw faultIn(
    file,
    `it has the scores ${names.join(', ')}. Choose one, as in --column "solved=${names[0]}".`,
  );
}

export function partialScores(attempts: ReadAttempt[]): string[] {
  const partial = attempts.filter(({ score, solved }) => score && !solved).length;
  return partial > 0
    ? [
        `It has ${counted(partial, 'partial score')}. A partial score counts as unsolved, and its value is kept in the column "score".`,
      ]
    : [];
}
