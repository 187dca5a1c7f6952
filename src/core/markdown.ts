// Code blocks, as they go to a model and come back from one.

/** A block whose fence is longer than any inside it. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`{3,}/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** The code itself, whether or not it came in a block. */
export const unfenced = (given: string): string =>
  /^\s*```\w*\r?\n([\s\S]*)\n\s*```\s*$/.exec(given)?.[1] ?? given;
