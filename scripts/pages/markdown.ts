// Turns the plain text of help and of column descriptions into Markdown.

/** Shows flags as code, and escapes the signs that Markdown would read as formatting. Code stays as it is. */
export const asMarkdown = (text: string): string =>
  text.replace(/`[^`]*`|(?<![\w-])--[a-z][\w-]*|[*<$]/g, (found) => {
    if (found.startsWith('`')) return found;
    return found.startsWith('--') ? `\`${found}\`` : `\\${found}`;
  });

/** Breaks a paragraph into lines of at most 120 characters. */
export const wrapped = (paragraph: string): string =>
  paragraph.replace(/(.{1,120})(?: |$)/g, '$1\n').trimEnd();

export function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(headings), `|${'---|'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

export const codeBlock = (language: string, code: string): string => `\`\`\`${language}\n${code}\n\`\`\``;

export const linkToHeading = (heading: string): string => `[${heading}](#${heading})`;
