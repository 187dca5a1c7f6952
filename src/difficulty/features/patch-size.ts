// How much text the bug changes.
import { sum } from '../../core/collections.js';
import type { RowOf } from '../../core/columns.js';
import type { ConfirmedBug, Family } from './family.js';

const columns = {
  patch_lines: ['INTEGER', 'Lines that the corruptions remove, plus lines that they add'],
  patch_bytes: ['INTEGER', 'The same in bytes, without what each changed run of lines keeps at its ends'],
} as const;

const sizeOf = ({ hunks }: Pick<ConfirmedBug, 'hunks'>): RowOf<typeof columns> => ({
  patch_lines: sum(hunks.map(({ lines }) => lines)),
  patch_bytes: sum(hunks.map(({ bytes }) => bytes)),
});

export const patchSize = { columns, ofBug: sizeOf, ofTask: sizeOf } satisfies Family<typeof columns>;
