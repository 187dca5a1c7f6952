// The tables of `calibrate --ablate`, from the same code. Nothing is stored.
import { PromiseCache } from '../../core/promise-cache.js';
import { termsFor } from '../../difficulty/terms.js';
import { ablationSheets } from '../../figures/tables/ablation.js';
import { ablate } from '../../pipeline/calibrate/ablate.js';
import { CALIBRATION_SCOPE, noticesOnFit } from '../../pipeline/calibrate/calibrate.js';
import { asReason, isReason } from '../../stats/reason.js';
import { calibrationData, foldsOf } from '../../study/calibration-data.js';
import { NO_METRICS } from '../../study/metrics.js';
import { openStudy } from '../../study/open-study.js';
import type { AblationAnswer } from '../calibration-api.js';
import { open, resultsOf, type Source } from './open-index.js';

type AblationJob = Source & { set?: string | undefined };

const SEED = 0;
const fitted = new PromiseCache<AblationAnswer>(20);

async function fit({ set, ...source }: AblationJob): Promise<AblationAnswer> {
  const study = await openStudy(await resultsOf(await open(source)), { set, ...CALIBRATION_SCOPE });
  const data = await calibrationData(study, undefined);
  if (isReason(data)) return data;
  if (termsFor(data.features).length === 0) return { reason: NO_METRICS };
  const folds = foldsOf(data, 'tasks', SEED);
  if (isReason(folds)) return folds;
  const { rows, notices } = await ablate(data, SEED);
  return { sheets: ablationSheets(rows, [...study.notices, ...noticesOnFit(data, []), ...notices]) };
}

export const ablation = (job: AblationJob): Promise<AblationAnswer> =>
  fitted.run(JSON.stringify([job.version, job.set]), () => fit(job).catch(asReason));
