import { InputError } from '../core/errors.js';
import { latexCaption } from './tables/latex.js';
import { checkLabel } from './tables/write.js';
import { forReaders } from './wording.js';

/** Plain text, or for a .tex file the command \caption, which the user puts into a figure with \input. */
export function captionFile(path: string, given: string, label: string | undefined): string {
  const caption = forReaders(given);
  if (/\.tex$/i.test(path))
    return `${latexCaption(caption, label === undefined ? undefined : checkLabel(label))}\n`;
  if (label !== undefined)
    throw new InputError('--label applies to a LaTeX caption. Add --caption FILE.tex.');
  return `${caption}\n`;
}
