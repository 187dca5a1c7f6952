// A model's prediction as a SQL expression, so that the views can show it for every function.
import type { DifficultyModel } from './predictor.js';
import { SHIPPED } from './shipped.js';
import type { Term } from './terms.js';

const number = (value: number): string => `(${value})::DOUBLE`;

function encoded({ feature, kind, level, unit, range: [least, most] }: Term): string {
  if (kind === 'missing') return `(${feature} IS NULL)::INT`;
  if (kind === 'level') return `(${feature} IS NOT DISTINCT FROM '${level?.replaceAll("'", "''")}')::INT`;
  // least and greatest ignore NULL.
  const held = `if(${feature} IS NULL, NULL, least(${number(most)}, greatest(${number(least)}, ${feature}::DOUBLE)))`;
  return kind === 'log' ? `ln(1 + ${held} / ${number(unit)})` : held;
}

/**
 * Gives the same values as `predictDifficulty`. Every feature must be the plain name of a column. The result is NULL for
 * a function that has no metrics, or that an earlier release analysed.
 */
export function predictionSql({ intercept, terms }: DifficultyModel = SHIPPED.model): string {
  const parts = terms.map(
    (term) =>
      `coalesce(${number(term.weight / term.deviation)} * (${encoded(term)} - ${number(term.mean)}), 0)`,
  );
  return `if(untold_phrases IS NULL, NULL, ${[number(intercept), ...parts].join(' + ')})`;
}
