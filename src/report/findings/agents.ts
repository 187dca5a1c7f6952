// How did each agent do?
import { counted } from '../../core/wording.js';
import { pValue } from '../../figures/tables/sheet.js';
import { signed } from '../../figures/wording.js';
import { asReason, isReason } from '../../stats/reason.js';
import { compareIn } from '../../study/compare.js';
import type { RateGroup } from '../../study/rates.js';
import { type Answer, rateText, type StudiedSet, said } from './finding.js';

/** With more agents than this, the finding names only the first, the middle and the last. */
const MOST_NAMED = 5;

const nameOf = ({ keys }: RateGroup): string => String(keys[0]);
const points = (share: number): string => signed(100 * share, 1);

async function leadOf({ study }: StudiedSet, first: RateGroup, second: RateGroup): Promise<string | false> {
  const comparison = { a: nameOf(second), b: nameOf(first), metrics: ['n_corruptions'] };
  const result = await compareIn(study, comparison).catch(asReason);
  if (isReason(result)) return false;
  const { difference, pairs, p, verdict } = result;
  const shared = counted(pairs, 'shared problem');
  if (verdict === 'insufficient evidence')
    return `The top two have only ${shared}, which is too few for a test.`;
  const { estimate, low, high } = difference;
  const interval = low === null || high === null ? '' : ` (${points(low)} to ${points(high)})`;
  const meaning = verdict === 'no significant difference' ? 'could be chance' : 'is more than chance';
  return `On ${shared}, the difference between the top two is ${points(estimate)} points${interval}, which ${meaning} (p ${p < 0.0001 ? '< 0.0001' : `= ${pValue(p)}`}).`;
}

/** `ranked` has one group for each solver, with the highest rate first. */
export async function agentsFinding(set: StudiedSet, ranked: RateGroup[]): Promise<Answer> {
  const { isScored, isEven, rateName } = set.study;
  const verb = rateName === 'Solve rate' ? 'solved' : isScored ? 'scored' : 'succeeded on';
  const did = (group: RateGroup): string => `${nameOf(group)} ${verb} ${rateText(group.rates[0])}`;
  const withSize = (group: RateGroup): string =>
    `${did(group)} ${isScored ? 'on' : 'of'} ${counted(group.rates[0].problems, 'problem')}.`;
  const [first, second] = ranked as [RateGroup, RateGroup?];
  const last = ranked.at(-1) as RateGroup;
  const middle = ranked[ranked.length >> 1] as RateGroup;
  const hasOneSize = isEven && ranked.every(({ rates }) => rates[0].problems === first.rates[0].problems);
  const later = (group: RateGroup): string => (hasOneSize ? `${did(group)}.` : withSize(group));
  const lead = second ? await leadOf(set, first, second) : false;
  if (ranked.length <= MOST_NAMED) return said(withSize(first), ...ranked.slice(1).map(later), lead);
  return said(
    `${withSize(first)} That is the highest rate of ${counted(ranked.length, 'agent')}.`,
    `Second, ${later(second as RateGroup)}`,
    lead,
    `In the middle, ${later(middle)} At the bottom, ${later(last)}`,
  );
}
