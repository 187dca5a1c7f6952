// A rendered figure as a file. One unit of its SVG is one point.
import type { TopLevelSpec } from 'vega-lite';
import { FONT_FILES } from './text.js';

const DOTS_PER_INCH = 300;

function sizeOf(svg: string): [width: number, height: number] {
  const [, width, height] = /<svg[^>]* width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
  return [Number(width), Number(height)];
}

async function png(svg: string): Promise<Buffer> {
  const { Resvg } = await import('@resvg/resvg-js');
  const font = {
    fontFiles: Object.values(FONT_FILES),
    defaultFontFamily: 'DejaVu Sans',
    loadSystemFonts: false,
  };
  return new Resvg(svg, { font, fitTo: { mode: 'zoom', value: DOTS_PER_INCH / 72 } }).render().asPng();
}

/** The font is embedded: PDF's own Helvetica has no minus sign and no Greek. */
async function pdf(svg: string): Promise<Buffer> {
  const [{ default: Document }, { default: drawSvg }] = await Promise.all([
    import('pdfkit'),
    import('svg-to-pdfkit'),
  ]);
  // A fixed date gives the same bytes for the same figure.
  const document = new Document({
    size: sizeOf(svg),
    margin: 0,
    font: FONT_FILES.regular,
    info: { CreationDate: new Date(0) },
  });
  for (const [name, file] of Object.entries(FONT_FILES)) document.registerFont(name, file);
  drawSvg(document, svg, 0, 0, {
    assumePt: true,
    fontCallback: (_family, isBold) => (isBold ? 'bold' : 'regular'),
  });
  const chunks = (document as unknown as AsyncIterable<Buffer> & { toArray(): Promise<Buffer[]> }).toArray();
  document.end();
  return Buffer.concat(await chunks);
}

export const IMAGE_FORMATS = {
  svg: (svg) => svg.replace(/ width="([\d.]+)" height="([\d.]+)"/, ' width="$1pt" height="$2pt"'),
  png,
  pdf,
  json: (_svg, spec) => `${JSON.stringify(spec, null, 2)}\n`,
} satisfies Record<string, (svg: string, spec: TopLevelSpec) => Promise<Buffer> | string>;

export type ImageFormat = keyof typeof IMAGE_FORMATS;
