import { rejectionOf } from '../../../corruptions/rejection.js';
import type { Target } from '../../../schema/fields.js';
import { type ScreenedFunction, screenMissing } from '../../screen/screening.js';
import type { EditedTarget } from '../candidates.js';
import type { Recipe } from '../recipe.js';
import type { Method } from './method.js';

export const removing = ({ isFast }: Recipe): Method => ({
  isPaid: false,
  edit({ stage, executor, repo, analysis, functions }, targets, least) {
    const rowOf = ({ function_id }: Target): ScreenedFunction =>
      functions.get(function_id) as ScreenedFunction;
    const screening = (async (): Promise<void> => {
      if (!isFast || targets.length === 0) return;
      for (const row of await screenMissing(stage, executor, repo, analysis, targets.map(rowOf)))
        functions.set(row.function_id, row);
    })();
    return targets.map(async (target): Promise<EditedTarget> => {
      await screening;
      const { outcome, failing } = rowOf(target);
      const rejection = isFast && outcome ? rejectionOf(outcome, failing, least.failing) : undefined;
      return rejection ? { rejection } : { by: 'removal', target };
    });
  },
});
