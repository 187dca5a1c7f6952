// What should a reader be careful of?
import { counted, shellWord } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import { fixed, span } from '../../figures/tables/sheet.js';
import { MIN_CLUSTERS } from '../../stats/clustered-mean.js';
import { detectable } from '../../stats/power.js';
import type { GroupRate } from '../../study/rates.js';
import { type Answer, advised, evalCommand, type StudiedSet, said } from './finding.js';

/** Above this rate, a set has too few hard problems left to tell strong agents apart. */
const CEILING = 0.9;
/** A set is called small if it cannot detect a difference of this size between two agents. */
const MOST_BLIND = 0.2;

/** `oracle` and `noop` say whether the problems are sound. They are not compared with the agents. */
export async function soundness({ name, study, isImported }: StudiedSet): Promise<Answer[]> {
  const [found] = await rowsOf<Record<'problems' | 'checked' | 'wrong', number>>(
    study.index,
    `SELECT count(*) AS problems, count(*) FILTER (checks = 2) AS checked, count(*) FILTER (is_wrong) AS wrong FROM (
       SELECT count(DISTINCT agent) FILTER (is_check AND status = 'graded') AS checks,
         bool_or(is_check AND solved <> (agent = 'oracle')) AS is_wrong
       FROM study GROUP BY problem_id)`,
  );
  if (!found || isImported) return [];
  const { problems, checked, wrong } = found;
  const command = `breakpoint verify ${shellWord(name)}`;
  if (wrong > 0)
    return [
      advised(`The soundness check failed on ${counted(wrong, 'problem')}.`, 'To list them, run', command),
    ];
  if (checked === problems)
    return [
      said(
        `The soundness check passed on ${counted(checked, 'problem')}: the original code (oracle) solves each one, and no change (noop) solves none.`,
      ),
    ];
  return [
    advised(
      `The checks oracle and noop have not both been run on ${counted(problems - checked, 'problem')} of this report.`,
      'To see whether the problems are sound, run',
      command,
    ),
  ];
}

function rangeCaution({ name, isImported }: StudiedSet, { rate }: GroupRate): Answer[] {
  if (isImported || rate === null) return [];
  if (rate >= CEILING)
    return [
      advised(
        'The best agent solves nearly everything, so this set cannot show its limits.',
        'To make harder problems, run',
        'breakpoint ladder REPO',
      ),
    ];
  if (rate > 0) return [];
  const text = 'Nothing was solved, so this set cannot tell agents or problems apart.';
  return [advised(text, 'Try a stronger agent', evalCommand(name))];
}

function sizeCaution({ problems, repos, clustered_low, clustered_high }: GroupRate): Answer {
  const { difference } = detectable(problems);
  return said(
    (difference ?? 1) > MOST_BLIND &&
      `With ${counted(problems, 'problem')}, a test can easily miss ${difference === null ? 'any real difference' : `a real difference of less than ${fixed(100 * difference, 0)} points`} between two agents.`,
    'The intervals treat problems as independent.',
    clustered_low !== null &&
      `If we allow for differences between the ${repos} repositories, the interval of the highest rate is ${span(clustered_low, clustered_high)}.`,
    repos > 0 &&
      repos < MIN_CLUSTERS &&
      `They come from only ${counted(repos, 'repository', 'repositories')}, so the results may not hold for other code.`,
  );
}

/** `best` is the highest rate of an agent. */
export const cautionsOn = (set: StudiedSet, best: GroupRate): Answer[] => [
  ...rangeCaution(set, best),
  sizeCaution(best),
];
