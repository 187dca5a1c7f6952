import { agents } from './catalog/agents.js';
import { budget } from './catalog/budget.js';
import { coefficients } from './catalog/coefficients.js';
import { composition } from './catalog/composition.js';
import { contrast } from './catalog/contrast.js';
import { correlations } from './catalog/correlations.js';
import { corruptions } from './catalog/corruptions.js';
import { cost } from './catalog/cost.js';
import { design } from './catalog/design.js';
import { distributions } from './catalog/distributions.js';
import { failures } from './catalog/failures.js';
import { hardSet } from './catalog/hard-set.js';
import { hardSetRates } from './catalog/hard-set-rates.js';
import { heatmap } from './catalog/heatmap.js';
import { horizons } from './catalog/horizons.js';
import { localization } from './catalog/localization.js';
import { metric } from './catalog/metric.js';
import { metricCorrelations } from './catalog/metric-correlations.js';
import { passAtK } from './catalog/pass-at-k.js';
import { predicted } from './catalog/predicted.js';
import { recall } from './catalog/recall.js';
import { submissions } from './catalog/submissions.js';
import { tools } from './catalog/tools.js';
import type { Figure } from './figure.js';
import { finished } from './finish.js';

/** In the order of the report. */
const CATALOG: Figure[] = [
  agents,
  metric,
  horizons,
  heatmap,
  coefficients,
  predicted,
  hardSet,
  hardSetRates,
  correlations,
  budget,
  corruptions,
  recall,
  passAtK,
  submissions,
  localization,
  failures,
  tools,
  cost,
  contrast,
  design,
  distributions,
  metricCorrelations,
  composition,
];

export const FIGURES: Figure[] = CATALOG.map(finished);
