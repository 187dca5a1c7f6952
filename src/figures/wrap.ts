/** Breaks lines at spaces and after _ : / and -. Breaks inside a word only if the word does not fit on a line. */
export function wrapBy(text: string, isShortEnough: (line: string) => boolean): string[] {
  const lines = [''];
  const fits = (line: string): boolean => isShortEnough(line.trimEnd());
  for (const word of text.replace(/\p{Cc}/gu, ' ').split(/(?<=[ _:/-])/)) {
    for (const piece of fits(word) ? [word] : word) {
      if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}
