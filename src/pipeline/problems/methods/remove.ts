import { rejectionOf } from '../../../corruptions/rejection.js';
import { type ScreenedFunction, screenMissing } from '../../screening.js';
import type { Recipe } from '../recipe.js';
import { confirmed } from '../workshop.js';
import type { Method } from './method.js';

export const removing = ({ isFast }: Recipe): Method => ({
  isPaid: false,
  async corrupt(shop, ids, least, onDone) {
    const { stage, executor, repo, analysis, functions } = shop;
    const rowOf = (id: string): ScreenedFunction => functions.get(id) as ScreenedFunction;
    if (isFast) {
      for (const row of await screenMissing(stage, executor, repo, analysis, ids.map(rowOf)))
        functions.set(row.function_id, row);
    }
    return Promise.all(
      ids.map(rowOf).map(async ({ function_id, outcome, failing }) => {
        const early = isFast && outcome ? rejectionOf(outcome, failing, least.failing) : undefined;
        const made = early
          ? { rejection: early }
          : await confirmed(shop, function_id, { method: 'remove' }, least.failing);
        onDone();
        return made;
      }),
    );
  },
});
