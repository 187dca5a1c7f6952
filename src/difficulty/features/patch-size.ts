// How much text the bug changes.
import { sum } from '../../core/collections.js';
import type { RowOf } from '../../core/columns.js';
import type { ConfirmedBug, Family } from './family.js';

const columns = {
  patch_lines: ['INTEGER', 'The number of lines that the corruptions remove, plus the number that they add'],
  patch_bytes: [
    'INTEGER',
    'The number of bytes that the corruptions remove, plus the number that they add. Unchanged text at the start and end of each changed block of lines is not counted',
  ],
} as const;

const sizeOf = ({ hunks }: Pick<ConfirmedBug, 'hunks'>): RowOf<typeof columns> => ({
  patch_lines: sum(hunks.map(({ lines }) => lines)),
  patch_bytes: sum(hunks.map(({ bytes }) => bytes)),
});

export const patchSize = { name: 'patch_size', columns, ofBug: sizeOf, ofTask: sizeOf } satisfies Family<
  typeof columns
>;
