// A finding is a few sentences that are computed from one set's attempts.
import { shellWord } from '../../core/wording.js';
import { percent, span } from '../../figures/tables/sheet.js';
import type { Rate } from '../../stats/rate.js';
import type { Study } from '../../study/study.js';

export interface Answer {
  text: string;
  /** What to run next, if the data cannot give the answer. `advice` is the sentence that leads to the command. */
  next: { advice: string; command: string } | null;
}

export const QUESTIONS = {
  agents: 'How did each agent do?',
  hardness: 'What makes these problems hard?',
  prediction: 'Does that predict new problems?',
  caution: 'What should you be careful of?',
};

export interface Finding extends Answer {
  topic: keyof typeof QUESTIONS;
}

export interface StudiedSet {
  name: string;
  study: Study;
  /** True if no attempt was made in this workspace, so advice to run `eval` may be of no use. */
  isImported: boolean;
}

export const said = (...sentences: (string | false)[]): Answer => ({
  text: sentences.filter(Boolean).join(' '),
  next: null,
});

export const advised = (text: string, advice: string, command: string): Answer => ({
  text,
  next: { advice, command },
});

export const rateText = ({ rate, low, high }: Rate): string =>
  `${percent(rate)}${low === null ? '' : ` (${span(low, high)})`}`;

export const evalCommand = (set: string, agent = 'openai:MODEL'): string =>
  `breakpoint eval ${shellWord(set)} --agent ${agent}`;

export function needsMoreProblems({ isImported }: StudiedSet, why: string): Answer {
  return isImported
    ? advised(why, 'Import the results of more problems', 'breakpoint import results FILE')
    : advised(
        why,
        'Select a larger set, and then run corrupt and eval on it',
        'breakpoint select larger --sql "FROM functions WHERE failing_tests >= 5" --stratify difficulty --per-bin 40',
      );
}
