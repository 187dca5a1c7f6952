// Converts a rendered figure to a file format. One unit in the SVG is one point.
import { crc32 } from 'node:zlib';
import type { TopLevelSpec } from 'vega-lite';
import { messagesOf, type Notice } from '../study/notices.js';
import { FONT_FILES } from './text.js';

const DOTS_PER_INCH = 300;

function sizeOf(svg: string): [width: number, height: number] {
  const [, width, height] = /<svg[^>]* width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
  return [Number(width), Number(height)];
}

/** The notices, for the file's description. */
const descriptionOf = ({ usermeta }: TopLevelSpec): string =>
  messagesOf((usermeta?.notices ?? []) as Notice[])
    .join(' ')
    .replace(/\p{Cc}/gu, ' ');

function svgFile(svg: string, spec: TopLevelSpec): string {
  const text = descriptionOf(spec).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return svg
    .replace(/ width="([\d.]+)" height="([\d.]+)"/, ' width="$1pt" height="$2pt"')
    .replace('>', () => (text ? `><desc>${text}</desc>` : '>'));
}

/** Inserts a PNG text chunk before the final IEND chunk, which is 12 bytes long. */
function described(image: Buffer, text: string): Buffer {
  if (!text) return image;
  const body = Buffer.from(`iTXtDescription\0\0\0\0\0${text}`);
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length - 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return Buffer.concat([image.subarray(0, -12), chunk, image.subarray(-12)]);
}

async function png(svg: string, spec: TopLevelSpec): Promise<Buffer> {
  const { Resvg } = await import('@resvg/resvg-js');
  const font = {
    fontFiles: Object.values(FONT_FILES),
    defaultFontFamily: 'DejaVu Sans',
    loadSystemFonts: false,
  };
  const image = new Resvg(svg, { font, fitTo: { mode: 'zoom', value: DOTS_PER_INCH / 72 } }).render().asPng();
  return described(image, descriptionOf(spec));
}

/** The font is embedded: PDF's own Helvetica has no minus sign and no Greek. */
async function pdf(svg: string, spec: TopLevelSpec): Promise<Buffer> {
  const [{ default: Document }, { default: drawSvg }] = await Promise.all([
    import('pdfkit'),
    import('svg-to-pdfkit'),
  ]);
  // A fixed date gives the same bytes for the same figure.
  const document = new Document({
    size: sizeOf(svg),
    margin: 0,
    font: FONT_FILES.regular,
    info: { CreationDate: new Date(0), Subject: descriptionOf(spec) },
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
  svg: svgFile,
  png,
  pdf,
  json: (_svg, spec) => `${JSON.stringify(spec, null, 2)}\n`,
} satisfies Record<string, (svg: string, spec: TopLevelSpec) => Promise<Buffer> | string>;

export type ImageFormat = keyof typeof IMAGE_FORMATS;
