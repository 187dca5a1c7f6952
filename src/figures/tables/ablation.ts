import type { Sheet } from '../../core/table.js';
import type { AblationRow } from '../../pipeline/calibrate/ablate.js';
import { messagesOf, type Notice } from '../../study/notices.js';
import { fixed, NONE, sheetOf, span } from './sheet.js';

const area = (value: number | null): string => fixed(value, 3);

export function ablationSheets(rows: AblationRow[], notices: Notice[]): Sheet[] {
  const size = rows.find(({ features }) => features === 'size alone')?.columns.join(' and ');
  const sheet = (held: string, at: '' | 'repo_'): Sheet =>
    sheetOf(
      `AUC on held-out ${held}`,
      rows,
      [
        ['Features', (row) => row.features],
        ['>AUC', (row) => area(row[`${at}auc`])],
        ['>95% interval', (row) => span(row[`${at}low`], row[`${at}high`], area)],
        ['>Gain', (row) => (row.columns.length ? area(row[`${at}gain`]) : NONE)],
        ['>95% interval', (row) => span(row[`${at}gain_low`], row[`${at}gain_high`], area)],
        ['>Below all', (row) => (row.features === 'all' ? NONE : area(row[`${at}difference`]))],
        ['>95% interval', (row) => span(row[`${at}difference_low`], row[`${at}difference_high`], area)],
      ],
      [
        'Every row uses the ability of the agents. "Gain" is its AUC minus that of ability alone. "Below all" is the AUC of all features minus its AUC.',
        ...(size ? [`Size is ${size}.`] : []),
        ...messagesOf(notices),
      ],
    );
  const hasRepos = rows.some(({ repo_auc }) => repo_auc !== null);
  return [sheet('problems', ''), ...(hasRepos ? [sheet('repositories', 'repo_')] : [])];
}
