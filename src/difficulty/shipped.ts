// The model of difficulty that ships with the package. `npm run bench -- deveval --write` fits it again.
import { readFileSync } from 'node:fs';
import { packagePath } from '../core/package.js';
import type { FittedModel } from './predictor.js';

export interface Shipped {
  /** The names of the packages whose functions it was fitted on. */
  fitted_on: string[];
  model: FittedModel;
}

export const SHIPPED_FILE = packagePath('data', 'difficulty-model.json');
export const SHIPPED: Shipped = JSON.parse(readFileSync(SHIPPED_FILE, 'utf8'));
export const SHIPPED_FEATURES = SHIPPED.model.terms.map(({ feature }) => feature);
