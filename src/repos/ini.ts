export type Ini = Record<string, Record<string, string>>;

/**
 * Parses the INI dialect of Python's configparser. The INI parsers on npm do not read its indented continuation lines.
 */
export function parseIni(text: string): Ini {
  const sections: Ini = Object.create(null);
  let section: Record<string, string> = {};
  let open: { key: string; indent: number } | undefined;
  for (const line of text.replace(/^\uFEFF/, '').split(/\r?\n/)) {
    const content = line.trim();
    if (content === '' || /^[#;]/.test(content)) continue;
    const indent = line.length - line.trimStart().length;
    const header = /^\[(.+)\]/.exec(content)?.[1];
    const [, key, value = ''] = /^([^=:]+?)\s*[=:]\s*(.*)$/.exec(content) ?? [];
    if (open && indent > open.indent) {
      section[open.key] = `${section[open.key]}\n${content}`.trim();
    } else if (header) {
      section = sections[header] ?? {};
      sections[header] = section;
      open = undefined;
    } else if (key) {
      open = { key: key.toLowerCase(), indent };
      section[open.key] = value;
    }
  }
  return sections;
}
