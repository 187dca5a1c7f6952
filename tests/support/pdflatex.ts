import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const NO_PDFLATEX =
  spawnSync('pdflatex', ['--version']).status !== 0 &&
  'pdflatex is not installed. On Debian, install texlive-latex-base and texlive-latex-recommended.';

/** Compiles NAME.tex in the folder. Returns each error, each box that is too large, and each missing character. */
export function latexFaults(folder: string, name: string): string[] {
  const { status } = spawnSync('pdflatex', ['-interaction=nonstopmode', '-no-shell-escape', name], {
    cwd: folder,
  });
  const log = readFileSync(join(folder, `${name}.log`), 'latin1');
  const faults = log.match(/^(!|Overfull|Missing character|LaTeX Warning: Float too large).*/gm) ?? [];
  return status === 0 ? faults : [...faults, `pdflatex exited with ${status}`];
}
