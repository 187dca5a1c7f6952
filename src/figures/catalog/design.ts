import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import { setNamed } from '../../study/corpus/corpus.js';
import { binText, type DesignCell, designOf, namedSets } from '../../study/corpus/sets.js';
import { isNarrow } from '../charts/frame.js';
import { matrixChart } from '../charts/matrix.js';
import type { SetFigure } from '../figure.js';
import { designSummary, THIN } from '../tables/description.js';
import { whole } from '../tables/sheet.js';
import { titleOf } from '../wording.js';

const MAX_ROWS = 60;

/** One way in which cells differ: a column that the set was stratified on, or the side of a split. */
interface Axis {
  title: string;
  labelOf: (cell: DesignCell) => string;
}

const labelsOn = (cells: readonly DesignCell[], { labelOf }: Axis): string[] => [
  ...new Set(cells.map(labelOf)),
];

function axisOf(cells: readonly DesignCell[], column: string, at: number): Axis {
  const full: Axis = { title: titleOf(column), labelOf: (cell) => binText(column, cell.bins[at] ?? '') };
  const short: Axis = {
    ...full,
    labelOf: (cell) =>
      full
        .labelOf(cell)
        .replace(/^\d+ \((.*)\)$/, '$1')
        .replace(/^(\S+) to \1$/, '$1'),
  };
  // Rounding can give two bins the same range, and then only their numbers tell them apart.
  return labelsOn(cells, short).length === labelsOn(cells, full).length ? short : full;
}

const joined = (axes: Axis[]): Axis => ({
  title: axes.map(({ title }) => title).join(' / '),
  labelOf: (cell) => axes.map(({ labelOf }) => labelOf(cell)).join(' / ') || 'all',
});

export const design: SetFigure = {
  name: 'design',
  title: "A set's design",
  async drawSet(index, width, options) {
    if (options.where !== undefined)
      throw new InputError('The figure design shows the whole grid of a set, so it takes no --where.');
    const set =
      options.set === undefined ? (await namedSets(index)).at(-1) : await setNamed(index, options.set);
    if (!set) return { reason: 'there is no set yet. Make one with "breakpoint select"' };
    const cells = await designOf(index, set);
    if (cells.length === 0)
      return {
        reason: `the set ${set.name} has no stored grid, because it was imported or an earlier release selected it`,
      };

    const axes = set.stratify.map((column, at) => axisOf(cells, column, at));
    const side: Axis = { title: 'Side', labelOf: (cell) => cell.set_name.slice(set.name.length + 1) };
    const across = axes.find((axis) => labelsOn(cells, axis).length <= (isNarrow(width) ? 5 : 10));
    const down = [...(set.sides.length > 1 ? [side] : []), ...axes.filter((axis) => axis !== across)];
    const [x, y] = [joined(across ? [across] : []), joined(down)];
    const rows = labelsOn(cells, y);
    if (rows.length > MAX_ROWS)
      return {
        reason: `its grid has ${rows.length} rows, and only ${MAX_ROWS} fit. "breakpoint stats --describe --set ${set.name}" lists every cell`,
      };
    const most = cells.reduce((found, { available }) => Math.max(found, available), 1);
    return {
      spec: matrixChart(
        { width },
        {
          cells: cells.map((cell) => ({
            ...cell,
            row: y.labelOf(cell),
            column: x.labelOf(cell),
            value: cell.available,
            text: whole(cell.selected),
            detail: [
              `of ${whole(cell.available)}`,
              ...(cell.problems === null ? [] : [counted(cell.problems, 'problem')]),
            ],
            isMarked: cell.is_thin,
          })),
          // With one column on each axis, values grow upwards, as in a scatter plot.
          rows: across && down.length === 1 && down[0] !== side ? rows.reverse() : rows,
          columns: labelsOn(cells, x),
          titles: { rows: y.title, columns: x.title },
          isDense: down.length > 1 || rows.length > 6,
          colour: { domain: [0, most], title: 'Available', format: ',d' },
          note: `n = ${designSummary(cells)}${cells.some(({ is_thin }) => is_thin) ? ' Thin cells have an outline.' : ''}`,
        },
      ),
      caption: `The design of the set ${set.name}. Each cell shows how many rows were selected, of those that its query returned. ${THIN}`,
      nothingToShow: cells.length === 1 ? 'the set is not stratified, so its grid has one cell' : undefined,
    };
  },
};
