// A small repository whose sets are regions and a revert. Each word that gives something away contains "secret_".
import { join } from 'node:path';
import { corrupt, select, sql } from '../../src/index.js';
import { suiteWithoutCopies } from '../../src/jobs/pooled-suite.js';
import { listRecords } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { addWithPytest, builtOnce, copyWorkspace } from './fixtures.js';
import { dedent, newPath } from './folders.js';
import { commit } from './git.js';
import { SANDBOX } from './sandbox.js';

export const TEXT_FILE = 'slugs/text.py';

const HELPER = dedent(`
  def _secret_words(text):
      secret_spelled = text.replace("&", f" {AND} ")
      secret_lowered = secret_spelled.strip().lower()
      secret_pieces = [piece.strip(".,;") for piece in secret_lowered.split()]
      return [piece for piece in secret_pieces if len(piece) > 0]
`);

const TEXT = dedent(`
  def symbols():
      """Maps "&" to "and"."""
      return dict(zip(["&"], ["and"]))


  AND = symbols()["&"]


  HELPER

  def slug(text):
      """Lower-case words with "-" between them. Raises ValueError if there is no word."""
      if not _secret_words(text):
          raise ValueError("secret_wording of the message")
      return "-".join(_secret_words(text))


  def initials(text):
      """The first letter of each word, in upper case."""
      return "".join(word[0] for word in _secret_words(text)).upper()
`).replace('HELPER', HELPER);

/** A repair with another design: other helpers, one of them in a new file, and another message. */
export const REPAIR = {
  'slugs/words.py':
    'def split_words(text, conjunction):\n    return text.replace("&", conjunction).lower().split()\n',
  [TEXT_FILE]: dedent(`
    from .words import split_words


    def symbols():
        """Maps "&" to "and"."""
        return {"&": "and"}


    AND = symbols()["&"]


    def _parts(text):
        return split_words(text, AND)


    def slug(text):
        """Lower-case words with "-" between them. Raises ValueError if there is no word."""
        if not _parts(text):
            raise ValueError("no word")
        return "-".join(_parts(text))


    def initials(text):
        """The first letter of each word, in upper case."""
        return "".join(word[0].upper() for word in _parts(text))
  `),
};

/** It passes the unfair test too, which counts where that test is shown. */
export const EXACT_REPAIR = {
  ...REPAIR,
  [TEXT_FILE]: REPAIR[TEXT_FILE].replace('"no word"', '"secret_" "wording of the message"'),
};

const FILES = {
  'slugs/__init__.py': '',
  [TEXT_FILE]: TEXT,
  'slugs/stream.py': 'def read(items):\n    return items.pop() if items else "end"\n',
  // Under its own name, this copy would keep the helper from being deleted.
  'docs/design.md': `# Design\n\n\`\`\`python\n${HELPER.replace('_secret_words', 'words')}\`\`\`\n`,
  'CHANGES.md': '## 2.0\n- secret_note: initials are in upper case.\n',
  'tests/test_text.py': `
    import pytest
    from slugs.text import initials, slug


    def test_secret_slug():
        assert slug("One Two") == "one-two"


    def test_secret_symbol():
        assert slug("a & b") == "a-and-b"


    def test_secret_initials():
        assert initials("one two") == "OT"


    def test_secret_unfair():
        with pytest.raises(ValueError, match="wording of the message"):
            slug(" ")
    `,
  'tests/test_stream.py': `
    import os

    from slugs.stream import read


    def test_read():
        if read([]) != "end":
            os._exit(1)
    `,
};

/** The sets of the region slugs/text.py, with the share of tests that each holds out. */
const SHARES = { shown: undefined, half: 0.5, blind: 1 };

async function build(folder: string): Promise<void> {
  const [workspace, checkout] = [join(folder, 'workspace'), join(folder, 'slugs')];
  commit(checkout, { ...FILES, [TEXT_FILE]: TEXT.replace('.upper()', '') }, '2020-01-01');
  commit(checkout, FILES, '2021-01-01');
  await addWithPytest(workspace, {}, '', { sources: [checkout] } as object);
  const make = async (set: string, name: string, recipe: object): Promise<void> => {
    await select({ workspace, set, sql: `FROM functions WHERE qualname = '${name}'` });
    await corrupt({ workspace, set, minFailing: 1, sandbox: SANDBOX, ...recipe });
  };
  for (const [set, holdOut] of Object.entries(SHARES))
    await make(set, 'slug', { scope: 'module', dropPrivate: true, holdOut });
  await make('raising', 'read', { scope: 'module' });
  await make('revert', 'initials', { method: 'revert' });
  // The search for copies of the code is kept with the environment, so no test file has to make it again.
  const store = new Workspace(workspace);
  await suiteWithoutCopies({ workspace: store, sandbox: SANDBOX }, listRecords(store, 'candidate')[0]);
}

/** Each set has one problem: `shown`, `half` and `blind` as in SHARES, `raising` for slugs/stream.py, and `revert`. */
export function slugSets(workspace = newPath()) {
  return {
    workspace,
    rows: async (query: string, params = {}) => (await sql({ workspace, query, params })).rows,
    async make(): Promise<void> {
      copyWorkspace(join(await builtOnce('slugs', build), 'workspace'), workspace);
    },
  };
}

/** The words in `text` that the agent of the set `blind` must never see. */
export const secretsIn = (text: string): string[] => [...new Set(text.match(/\w*secret_\w*/g))].sort();
