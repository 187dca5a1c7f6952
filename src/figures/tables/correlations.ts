import { groupBy } from '../../core/collections.js';
import type { Sheet } from '../../core/table.js';
import { corpusText } from '../../study/corpus/corpus.js';
import type { MetricCorrelations } from '../../study/corpus/description.js';
import type { CorrelationRow } from '../../study/correlate.js';
import { messagesOf } from '../../study/notices.js';
import { countRange, fixed, reasonsIn, type SheetColumn, sheetOf } from './sheet.js';

/** The Pearson matrix and the Spearman matrix. `scope` ends their titles. */
export function matrixSheets(rows: readonly CorrelationRow[], scope: string, notes: string[]): Sheet[] {
  const names = [...new Set(rows.map(({ first }) => first))];
  return (['pearson', 'spearman'] as const).map((method) =>
    sheetOf(
      `${method === 'pearson' ? 'Pearson' : 'Spearman'} correlation${scope}`,
      [...names.keys()],
      [
        ['', (row) => `${row + 1} ${names[row]}`],
        ...names.map(
          (_, column): SheetColumn<number> => [
            `>${column + 1}`,
            (row) => fixed(rows[row * names.length + column]?.[method] ?? null),
          ],
        ),
      ],
      [...notes, ...reasonsIn(rows)],
    ),
  );
}

export function metricCorrelationSheets(result: MetricCorrelations): Sheet[] {
  const { unit, rows, notices } = result;
  return [...groupBy(rows, ({ scope }) => scope)].flatMap(([scope, own]) => {
    const sizes = own.map(({ n }) => n);
    const notes = messagesOf(notices);
    if (scope === 'all') {
      const about = `Computed over ${countRange(sizes, unit)}.`;
      return matrixSheets(own, ` across ${corpusText(result, result.set)}`, [about, ...notes]);
    }
    if (scope === 'within') {
      const about = `Each ${unit} is compared only with the others in its repository.`;
      return matrixSheets(own, ' within repositories', [about, ...notes]);
    }
    const about = `Computed over the means of ${countRange(sizes, 'repository', 'repositories')}.`;
    return result.repos < 3 ? [] : matrixSheets(own, ' between repositories', [about, ...notes]);
  });
}
