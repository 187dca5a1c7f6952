// Cross-validates several choices of features on the same folds, so that their AUCs can be compared in pairs.
import { aucParts } from '../stats/auc-interval.js';
import type { Cluster } from '../stats/clustered-mean.js';
import { predictFold, type Split, scoresOf, splitsOf } from './held-out.js';
import type { FittedModel } from './predictor.js';
import { eachCell, type Responses } from './responses.js';
import type { Features } from './terms.js';

/** Numbers the labels that occur in a fold, and returns the number of each cell's label. */
function clustersOf({ fold, test }: Split, labels: readonly string[]): Int32Array {
  const numbers = new Map<string, number>();
  const clusters = new Int32Array(test.solver.length);
  eachCell(test, (cell, at) => {
    const label = labels[fold[at] as number] as string;
    if (!numbers.has(label)) numbers.set(label, numbers.size);
    clusters[cell] = numbers.get(label) as number;
  });
  return clusters;
}

/**
 * Returns a function that gives the parts of the held-out AUC for some of the features, with one part for each label.
 * Problems with the same label must be in the same fold. With no features, the AUC is that of ability alone.
 */
export function ablator(
  {
    responses,
    features,
    families,
  }: { responses: Responses; features: Features; families: readonly string[] },
  folds: number[][],
  labels: readonly string[],
): (names: readonly string[], start?: FittedModel) => Cluster[] {
  const splits = splitsOf(responses, folds).map((split) => ({ split, clusters: clustersOf(split, labels) }));
  const known = new Map<string, Cluster[]>();
  return (names, start) => {
    const key = JSON.stringify([names, start !== undefined]);
    const chosen = Object.fromEntries(names.map((name) => [name, features[name] ?? []]));
    const parts =
      known.get(key) ??
      splits.flatMap(({ split, clusters }) => {
        const guesses = names.length ? predictFold(split, chosen, families, start).guesses : undefined;
        return aucParts(scoresOf(split, guesses), split.test, clusters);
      });
    known.set(key, parts);
    return parts;
  };
}
