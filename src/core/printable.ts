/** Escapes control characters, so that stored text cannot send commands to a terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, (character) =>
    JSON.stringify(character)
      .slice(1, -1)
      .replace(/\p{Cc}/u, '?'),
  );
}
