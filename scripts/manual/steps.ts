// Reads the steps of a tutorial or a guide from its fenced code blocks.
//   ```sh                 commands to run
//   ```python             a program to run
//   ```LANG file=NAME     a file that the reader saves under that name
//   ```text               what the block before it prints
// A section whose commands name $BREAKPOINT_REFERENCE_DATA/NAME needs that public data, and is skipped without it.

export interface Step {
  language: string;
  code: string;
  /** The line of the page on which the block starts. */
  line: number;
  file: string | undefined;
  /** The folder of public data that the step's section reads. */
  needs: string | undefined;
  /** The output that the page shows, and its offset in the page. */
  shown?: { text: string; at: number };
}

export function stepsOf(page: string): Step[] {
  const steps: Step[] = [];
  for (const match of page.matchAll(/^```(\w*)(?: file=(\S+))?\n([\s\S]*?)^```$/dgm)) {
    const [, language = '', file, code = ''] = match;
    const line = page.slice(0, match.index).split('\n').length;
    const section = page.slice(page.lastIndexOf('\n## ', match.index) + 1).split('\n## ')[0] ?? '';
    const needs = /\$BREAKPOINT_REFERENCE_DATA\/([\w-]+)/.exec(section)?.[1];
    const last = steps.at(-1);
    if (file || language === 'sh' || language === 'python') steps.push({ language, code, line, file, needs });
    else if (language === 'text' && last && !last.file && !last.shown)
      last.shown = { text: code, at: match.indices?.[3]?.[0] ?? 0 };
    else throw new Error(`The block on line ${line} is not a command, a file or a command's output.`);
  }
  return steps;
}

/** Counts and ids can differ between versions of Python, and they change the widths of a table's columns. */
export const withoutNumbers = (output: string): string =>
  output
    .replace(/\b(?=[a-f]*\d)[\da-f]{8,}\b|-?\d[\d,.]*/g, '#')
    .replace(/([ ─-])\1+/g, '$1')
    .replace(/^ | $/gm, '')
    .trim();

export function withOutputs(page: string, outputs: Map<Step, string>): string {
  return [...outputs].reduceRight(
    (text, [{ shown }, output]) =>
      shown ? text.slice(0, shown.at) + output + text.slice(shown.at + shown.text.length) : text,
    page,
  );
}
