// Sets up Vega so that data cannot run as code. No expression is compiled to JavaScript, and nothing is fetched.
import embed, { type Result, type VisualizationSpec } from 'vega-embed';

/** Vega's default formatter would load a field called "image" as an image. */
function formatTooltip(value: unknown, sanitize: (text: unknown) => string): string {
  if (typeof value !== 'object' || value === null) return sanitize(value);
  const rows = Object.entries(value).map(
    ([name, part]) =>
      `<tr><td class="key">${sanitize(name)}</td><td class="value">${sanitize(part)}</td></tr>`,
  );
  return `<table>${rows.join('')}</table>`;
}

export const draw = (place: HTMLElement, spec: VisualizationSpec): Promise<Result> =>
  embed(place, spec, {
    mode: 'vega-lite',
    renderer: 'canvas',
    ast: true,
    actions: false,
    defaultStyle: false,
    tooltip: { formatTooltip },
  });
