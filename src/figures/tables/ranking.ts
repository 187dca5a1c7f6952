import type { Sheet } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import { messagesOf } from '../../study/notices.js';
import type { RankResult } from '../../study/ranking.js';
import { costPerSolve, points } from './compare.js';
import { percent, pValue, reasonsIn, sheetOf, span, whole } from './sheet.js';

/** The pairs of six agents. A longer table would hide the ranking. */
const MOST_PAIRS = 15;

function pairSheet({ pairwise }: RankResult): Sheet {
  const isClustered = pairwise.some(({ difference }) => difference.reason === null);
  return sheetOf(
    'Each pair',
    pairwise,
    [
      ['Higher', ({ b }) => b],
      ['Lower', ({ a }) => a],
      ['>Points', ({ difference }) => points(difference.estimate)],
      ['>95%', ({ difference }) => span(difference.low, difference.high, points)],
      isClustered && [
        '>95% by repository',
        ({ difference }) => span(difference.clustered_low, difference.clustered_high, points),
      ],
      ['>p', ({ p }) => pValue(p)],
      ['>p, Holm', ({ p_holm }) => pValue(p_holm)],
      ['Significant', ({ significant }) => (significant ? 'yes' : 'no')],
    ],
    ['The intervals in this table are not corrected for the number of pairs.'],
  );
}

export function rankSheets(result: RankResult): Sheet[] {
  const { ranking, pairwise } = result;
  const has = (name: 'flagged' | 'errors' | 'flaky' | 'cost' | 'clustered_low'): boolean =>
    ranking.some((agent) => agent[name]);
  const tests = [...new Set(pairwise.map(({ test }) => test))].sort().join(' or ');
  const decided = pairwise.filter(({ significant }) => significant).length;
  const showsPairs = pairwise.length <= MOST_PAIRS;
  const ranks = sheetOf(
    `Ranking on ${counted(result.problems, 'shared problem')}`,
    ranking,
    [
      ['>Rank', ({ rank }) => whole(rank)],
      [
        '>95% ranks',
        ({ rank_low, rank_high }) =>
          rank_low === rank_high ? whole(rank_low) : span(rank_low, rank_high, whole),
      ],
      ['Agent', ({ name }) => name],
      ['>Solved', ({ solved, attempts }) => `${whole(solved)}/${whole(attempts)}`],
      has('flagged') && ['>Flagged', ({ flagged }) => whole(flagged)],
      has('errors') && ['>Errors', ({ errors }) => whole(errors)],
      has('flaky') && ['>Flaky', ({ flaky }) => whole(flaky)],
      ['>Rate', ({ rate }) => percent(rate)],
      ['>95% Wilson', ({ low, high }) => span(low, high)],
      has('clustered_low') && ['>95% by repository', (row) => span(row.clustered_low, row.clustered_high)],
      has('cost') && ['>Cost per solve', costPerSolve],
    ],
    [
      `Pairs that differ significantly: ${whole(decided)} of ${whole(pairwise.length)} (${tests} test, with Holm's correction).${showsPairs ? '' : ' --json lists every pair.'}`,
      'The rank intervals follow from these tests, and hold for all agents at once. The tests treat problems as independent, even within a repository.',
      ...(has('clustered_low') ? reasonsIn(ranking) : []),
      ...messagesOf(result.notices),
    ],
  );
  return showsPairs ? [ranks, pairSheet(result)] : [ranks];
}
