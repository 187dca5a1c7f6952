// Converts a rendered figure to a file format. One unit in the SVG is one point.
import { crc32 } from 'node:zlib';
import type { TopLevelSpec } from 'vega-lite';
import { sizeOf } from './render.js';
import { FONT_FILES } from './text.js';

const DOTS_PER_INCH = 300;
const METRES_PER_INCH = 0.0254;

/** The caption, with its notices, for the file's description. */
const descriptionOf = ({ description = '' }: TopLevelSpec): string =>
  String(description).replace(/\p{Cc}/gu, ' ');

/** Vega numbers its gradients and clips through the whole process. We count again, so that a figure has fixed bytes. */
function withOwnIds(svg: string): string {
  const ids = [...svg.matchAll(/<(?:\w+Gradient|clipPath|pattern) id="([^"]+)"/g)].map(([, id]) => id);
  return svg.replace(/<[^>]*>/g, (tag) =>
    tag.replace(/(?<= id="|"url\(#)[^")]+/g, (id) => (ids.includes(id) ? `part-${ids.indexOf(id)}` : id)),
  );
}

function svgFile(svg: string, spec: TopLevelSpec): string {
  const text = descriptionOf(spec).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return withOwnIds(svg)
    .replace(/ width="([\d.]+)" height="([\d.]+)"/, ' width="$1pt" height="$2pt"')
    .replace('>', () => (text ? `><desc>${text}</desc>` : '>'));
}

function pngChunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return chunk;
}

/** Without its resolution, a program would show the image at four times its size. */
function withMetadata(image: Buffer, description: string): Buffer {
  // The dots per metre along each axis, and a byte that says that the unit is the metre.
  const resolution = Buffer.alloc(9, 1);
  for (const at of [0, 4]) resolution.writeUInt32BE(Math.round(DOTS_PER_INCH / METRES_PER_INCH), at);
  const text = description ? [pngChunk('iTXt', Buffer.from(`Description\0\0\0\0\0${description}`))] : [];
  // The signature and the chunk IHDR, which must be first, are 33 bytes long.
  return Buffer.concat([image.subarray(0, 33), pngChunk('pHYs', resolution), ...text, image.subarray(33)]);
}

async function png(svg: string, spec: TopLevelSpec): Promise<Buffer> {
  const { Resvg } = await import('@resvg/resvg-js');
  const font = {
    fontFiles: Object.values(FONT_FILES),
    defaultFontFamily: 'DejaVu Sans',
    loadSystemFonts: false,
  };
  const image = new Resvg(svg, { font, fitTo: { mode: 'zoom', value: DOTS_PER_INCH / 72 } }).render().asPng();
  return withMetadata(image, descriptionOf(spec));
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
