/** "1 test", "2 tests". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

/** The last lines of a program's output, indented for printing under a message. */
export function lastLines(output: string, count = 12): string {
  const lines = output.split(/\r?\n/).filter((line) => line.trim() !== '');
  return lines
    .slice(-count)
    .map((line) => `    ${withoutCredentials(line).slice(0, 300)}`)
    .join('\n');
}

/** Drops the user and password from every URL, so that the text can be shown or stored. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\s]+@/gi, '$1');
}

/** Quotes text, if necessary, so that a POSIX shell reads it as one word. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function someNames(names: readonly string[], most = 8): string {
  const shown = names
    .slice(0, most)
    .map((name) => JSON.stringify(name))
    .join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}
