// The findings on one set, in the order in which the report states them.
import { rowsOf } from '../../db/read.js';
import { asReason, isReason } from '../../stats/reason.js';
import { type RateGroup, ratesBy } from '../../study/rates.js';
import type { Study } from '../../study/study.js';
import { agentsFinding } from './agents.js';
import { cautionsOn, soundness } from './cautions.js';
import { type Answer, advised, evalCommand, type Finding, type StudiedSet, said } from './finding.js';
import { type Hardness, hardnessFinding } from './hardness.js';
import { predictionFinding } from './prediction.js';

export interface Findings {
  findings: Finding[];
  /** The metric that makes the problems hard, if the data show one. */
  metric: string | undefined;
}

const about =
  (topic: Finding['topic']) =>
  ({ text, next }: Answer): Finding => ({ topic, text, next });

/** An analysis that refuses its data says why, and that message is the answer. */
async function orWhyNot<T extends Answer>(work: Promise<T>): Promise<T | Answer> {
  const answer = await work.catch(asReason);
  return isReason(answer) ? said(`The data cannot say. ${answer.reason}.`) : answer;
}

async function rankedSolvers(study: Study): Promise<RateGroup[]> {
  const groups = study.hasAgents ? await ratesBy(study, { by: ['solver'] }) : [];
  const rateOf = ({ rates }: RateGroup): number => rates[0].rate ?? -1;
  return groups.filter((group) => rateOf(group) >= 0).sort((a, b) => rateOf(b) - rateOf(a));
}

export async function findingsOn(name: string, study: Study): Promise<Findings> {
  const own = await rowsOf(study.index, 'SELECT 1 FROM study WHERE NOT is_imported LIMIT 1');
  const set: StudiedSet = { name, study, isImported: own.length === 0 };
  const cautions = (more: Answer[]): Finding[] =>
    [...study.notices.map(({ message }) => said(message)), ...more].map(about('caution'));
  const checks = await soundness(set);
  const ranked = await rankedSolvers(study).catch(asReason);
  if (isReason(ranked) || !ranked[0]) {
    const answer = isReason(ranked)
      ? said('The rates cannot be compared, for the reason below.')
      : advised('No agent has a graded attempt on this set yet.', 'To try one, run', evalCommand(name));
    return { findings: [about('agents')(answer), ...cautions(checks)], metric: undefined };
  }
  const agents = await agentsFinding(set, ranked);
  const hardness: Hardness = await orWhyNot(hardnessFinding(set));
  const prediction = await orWhyNot(predictionFinding(set));
  // The same advice is given only once.
  const isRepeated = prediction.next?.command === hardness.next?.command;
  return {
    findings: [
      about('agents')(agents),
      about('hardness')(hardness),
      about('prediction')(isRepeated ? said(prediction.text) : prediction),
      ...cautions([...cautionsOn(set, ranked[0].rates[0]), ...checks]),
    ],
    metric: hardness.metric,
  };
}
