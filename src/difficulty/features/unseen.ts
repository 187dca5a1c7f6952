// What the repair of a problem needs, and neither the corrupted files nor the shown tests tell.
import { groupBy } from '../../core/collections.js';
import { decodeSource } from '../../python/encoding.js';
import { functionSpans } from '../../python/function-spans.js';
import { tokenize } from '../../python/tokens.js';
import { type Needs, needsOf, Vocabulary } from '../measures/needs.js';
import type { ConfirmedBug, Family } from './family.js';

const NOWHERE = 'that appear nowhere in the corrupted files, or in the files of the shown failing tests';

const columns = {
  unseen_names: [
    'INTEGER',
    `The number of distinct attributes, keyword arguments, imports and global names in the original functions ${NOWHERE}`,
  ],
  unseen_callees: ['INTEGER', 'The number of unseen_names that the original functions call'],
  unseen_literals: [
    'INTEGER',
    `The number of distinct strings and numbers in the original functions ${NOWHERE}`,
  ],
  only_in_tests: [
    'INTEGER',
    'The number of names, strings and numbers of the original functions that the shown failing tests mention, and the corrupted files do not. A solver that does not read the tests has to guess them',
  ],
} as const;

function vocabularyOf(source: Buffer): Vocabulary {
  const text = decodeSource(source);
  return new Vocabulary(text, tokenize(text));
}

function needsIn({ targets, dropped, original }: ConfirmedBug): Needs[] {
  return [...groupBy([...targets, ...dropped], ({ path }) => path)].flatMap(([path, inFile]) => {
    const text = decodeSource(original(path));
    const spanOf = functionSpans(text);
    return inFile
      .flatMap((ref) => spanOf(ref) ?? [])
      .map(({ start, end }) => needsOf(tokenize(text.slice(start, end))));
  });
}

export const unseen = {
  name: 'unseen',
  columns,
  ofBug(bug) {
    const paths = new Set([...bug.targets, ...bug.dropped].map(({ path }) => path));
    const files = [...paths].map((path) => vocabularyOf(bug.corrupted(path)));
    const tests = bug.shownTests().map(vocabularyOf);
    const all = needsIn(bug);
    const untold = (part: keyof Needs): string[] =>
      [...new Set(all.flatMap((needs) => [...needs[part]]))].filter(
        (item) => !files.some((file) => file.tells(item)),
      );
    const isTested = (item: string): boolean => tests.some((file) => file.tells(item));
    const unseenAmong = (items: string[]): number => items.filter((item) => !isTested(item)).length;
    const [names, literals] = [untold('names'), untold('literals')];
    return {
      unseen_names: unseenAmong(names),
      unseen_callees: unseenAmong(untold('callees')),
      unseen_literals: unseenAmong(literals),
      only_in_tests: new Set([...names, ...literals].filter(isTested)).size,
    };
  },
} satisfies Family<typeof columns>;
