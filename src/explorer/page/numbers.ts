// Formats numbers for the page. A missing number is shown as a dash, never as zero.
type Maybe = number | null | undefined;

const unlessMissing =
  (show: (value: number) => string) =>
  (value: Maybe): string =>
    value === null || value === undefined ? '–' : show(value);

const SMALL = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const LARGE = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });

export const number = unlessMissing((value) => (Math.abs(value) < 100 ? SMALL : LARGE).format(value));

/** For a score from 0 to 1. Only an exact 0 is shown as 0.00, and only an exact 1 as 1.00. */
export const decimal = unlessMissing((value) => {
  if (value > 0 && value < 0.005) return '<0.01';
  return value < 1 && value >= 0.995 ? '>0.99' : value.toFixed(2);
});

/** Only an exact 0 is shown as 0%, and only an exact 1 as 100%. */
export const percent = unlessMissing((share) => {
  if (share > 0 && share < 0.005) return '<1%';
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(100 * share)}%`;
});

export const dollars = unlessMissing((value) => `$${value.toFixed(value > 0 && value < 1 ? 4 : 2)}`);

export const duration = unlessMissing((seconds) => {
  if (seconds < 1) return `${Math.round(1000 * seconds)} ms`;
  return seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`;
});
