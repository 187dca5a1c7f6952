// Any text as LaTeX that pdflatex accepts without a package, and the width that it will have.

/**
 * Replacements for characters that a backslash cannot escape. Some are TeX commands, some print as other characters in
 * TeX's default fonts, and some have a special meaning after \\.
 */
const SPELLINGS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\texttt{\\char34}',
  "'": '\\textquotesingle{}',
  '`': '\\textasciigrave{}',
  '[': '{[}',
  ']': '{]}',
  '*': '{*}',
  '–': '--',
  '—': '{---}',
  '‘': '{`}',
  '’': "{'}",
  '“': '{``}',
  '”': "{''}",
  '…': '\\dots{}',
  '−': '$-$',
};

/** Reads "ß ss ø o" as pairs of a character and the name of its command. */
const commandsOf = (pairs: string, spelt: (name: string) => string): [string, string][] =>
  [...pairs.matchAll(/(\S) (\S+)/gu)].map(([, character = '', name = '']) => [character, spelt(name)]);

const COMMANDS = new Map([
  ...Object.entries(SPELLINGS),
  ...[...'{}$&#_%'].map((character): [string, string] => [character, `\\${character}`]),
  ...commandsOf(
    'ß ss ø o Ø O æ ae Æ AE œ oe Œ OE ł l Ł L ı i § S † dag ° textdegree',
    (name) => `\\${name}{}`,
  ),
  ...commandsOf(
    `× times ± pm ≤ leq ≥ geq ≠ neq ≈ approx → rightarrow · cdot µ mu α alpha β beta γ gamma δ delta ε epsilon ζ zeta
     η eta θ theta κ kappa λ lambda μ mu ν nu ξ xi π pi ρ rho σ sigma τ tau φ phi χ chi ψ psi ω omega Δ Delta Σ Sigma Ω Omega`,
    (name) => `$\\${name}$`,
  ),
]);

const ACCENTS: Record<string, string> = {
  '\u0300': '`',
  '\u0301': "'",
  '\u0302': '^',
  '\u0303': '~',
  '\u0304': '=',
  '\u0306': 'u',
  '\u0307': '.',
  '\u0308': '"',
  '\u030a': 'r',
  '\u030b': 'H',
  '\u030c': 'v',
  '\u0327': 'c',
};

function commandFor(character: string): string | undefined {
  const [letter = '', mark = '', ...more] = character.normalize('NFD');
  const isAccented = /[a-z]/i.test(letter) && mark in ACCENTS && more.length === 0;
  return isAccented ? `\\${ACCENTS[mark]}{${letter}}` : COMMANDS.get(character);
}

/** pdflatex stops at a character that its fonts lack, such as a Chinese one. Its code point is written instead. */
export const typesettable = (text: string): string =>
  text
    .normalize('NFC')
    .replace(/[\p{Cc}\p{Z}]/gu, ' ')
    .replace(/[^ -~]/gu, (character) =>
      commandFor(character)
        ? character
        : `[U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`,
    );

/** TeX would join two hyphens into a dash, and some fonts join two commas into a quotation mark. */
export const escaped = (text: string): string =>
  typesettable(text).replace(
    /([-–,])(?=[-–,])|./gu,
    (character, joins?: string) => `${commandFor(character) ?? character}${joins ? '{}' : ''}`,
  );

const LONGEST_UNBROKEN = 18;

/** For a paragraph. TeX cannot break a line inside a long name or path, unless it is told where. */
export const breakable = (text: string): string =>
  typesettable(text)
    .split(' ')
    .map((word) =>
      word.length > LONGEST_UNBROKEN ? (word.match(/.{1,12}(?:[_/:-]|$)|.{1,12}/gu) ?? []) : [word],
    )
    .map((pieces) => pieces.map(escaped).join('\\allowbreak{}'))
    .join(' ');

/** Upper limits for Computer Modern at 8 points, which is wider than Times and the other usual fonts of papers. */
const WIDTHS: [characters: RegExp, points: number][] = [
  [/[il.,:;!'[\]|]/, 2.4],
  [/[ fjI-]/, 3.1],
  [/[rst()]/, 3.4],
  [/[cez]/, 3.8],
  [/[\dago/*$"?{}–\\]/, 4.3],
  [/[a-ln-vx-z]/, 4.8],
  [/[A-LN-VX-Zw_+=<>~^`&]/, 6.7],
  [/[m%#@]/, 7.1],
  [/./u, 10],
];

/** In points, at the size of a table's text. */
export function typesetWidth(text: string): number {
  let total = 0;
  for (const character of text) total += WIDTHS.find(([characters]) => characters.test(character))?.[1] ?? 0;
  return total;
}
