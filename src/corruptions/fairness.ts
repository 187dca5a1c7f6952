// Finds the held-out tests that want something that no solver could know. They fail on a disguised original.
import { hideCopies } from '../grading/copies/hide.js';
import { applyRule, type Detail } from '../grading/rules.js';
import { shownSuite } from '../grading/shown.js';
import type { Suite } from '../pytest/suite.js';
import type { Tree } from '../repos/tree.js';
import { removedIn } from '../schema/problem.js';
import type { Problem } from '../schema/subjects.js';
import { runChanged } from './changed-run.js';
import { contentsOf } from './shown-files.js';
import type { TestFunctions } from './test-functions.js';
import { type FailedTest, isIn, reasonFor, wantedBy } from './wanted-detail.js';

/** The reason for each unfair test. */
export type Unfair = Map<number, string>;

/** The most runs for one split. A further run is needed only if the disguise broke something. */
const RUNS = 3;
const LARGEST_TEXT = 2 ** 20;

const changesOf = ({ text, words, replacements }: Detail): string[] =>
  [...words, ...replacements].map((word) => `${word} ${text}`);

function readable(tree: Tree, paths: string[]): Record<string, Buffer> {
  const isText = (content: Buffer): boolean =>
    content.length < LARGEST_TEXT && ((content[0] ?? 0) >= 0xfe || !content.includes(0));
  return Object.fromEntries(
    Object.entries(contentsOf(tree, paths)).filter(
      ([path, content]) => path.endsWith('.py') || isText(content),
    ),
  );
}

/** Checks one corruption. It remembers its runs, because a later split of the same tests often needs no new one. */
export class FairnessCheck {
  private readonly runs: { changes: Set<string>; failing: ReadonlyMap<number, unknown> }[] = [];
  /** The details whose disguise changed the behaviour, or which a shown test gives away. */
  private readonly spared = new Set<string>();

  constructor(
    private readonly suite: Suite,
    private readonly index: TestFunctions,
    private readonly base: Problem,
  ) {}

  /** Whether the test has failed on some disguise, which makes it a poor replacement for an unfair test. */
  hasFailed(test: number): boolean {
    return this.runs.at(-1)?.failing.has(test) ?? false;
  }

  /** `checked` are the hidden tests to judge. The tests that are not `hidden` are the control: all of them should pass. */
  async unfairAmong(
    checked: number[],
    hidden: ReadonlySet<number>,
    shown_tests: Problem['shown_tests'],
  ): Promise<Unfair> {
    const { suite, base } = this;
    const { tree } = suite;
    const given = (await hideCopies(suite, removedIn(base), 'environment')).suite;
    const shown = shownSuite(given, { ...base, shown_tests }).tree;
    const seen = readable(shown, shown.files());
    const originals = contentsOf(
      tree,
      base.edits.map(({ path }) => path).filter((path) => tree.has(path)),
    );
    const hiddenFiles = contentsOf(
      tree,
      shown_tests.map(({ path }) => path).filter((path) => tree.has(path)),
    );
    const unfair: Unfair = new Map();
    const skipped: string[] = [];
    let open = checked;
    for (let count = 1; count <= RUNS && open.length > 0; count++) {
      const { files, details } = await applyRule(
        suite,
        'disguise',
        originals,
        seen,
        suite.repo.source_files,
        Object.values(hiddenFiles),
        [...this.spared, ...skipped],
      );
      const changes = details.flatMap(changesOf);
      const covering = this.runs.filter((run) => changes.every((change) => run.changes.has(change)));
      open = open.filter((test) => covering.every(({ failing }) => failing.has(test)));
      if (details.length === 0 || open.length === 0) break;

      const { failing, hasFinished } = await runChanged(
        suite,
        Object.entries(files).reduce((rest, [path, content]) => rest.with(path, content), tree),
      );
      // A run that stopped early fails every later test, whatever that test wants.
      if (!hasFinished && count < RUNS) {
        skipped.push(
          ...details.filter(({ kind }) => kind !== 'message' && count > 1).map(({ text }) => text),
        );
        continue;
      }
      if (hasFinished) this.runs.push({ changes: new Set(changes), failing });
      const controls = [...failing].filter(([test]) => !hidden.has(test)).map(([, output]) => output ?? '');
      const failed = await this.describe(
        open.filter((test) => failing.has(test)),
        failing,
        hiddenFiles,
      );
      // A new name that stops a test which never mentions it is read by code that we did not change.
      const bystanders = failed.filter((test) => !wantedBy(test, details, false)).map(({ output }) => output);
      const harmful = details.filter((detail) =>
        [...controls, ...(detail.kind === 'name' ? bystanders : [])].some((output) => isIn(output, detail)),
      );
      for (const { text } of harmful) this.spared.add(text);
      const sound = details.filter((detail) => !harmful.includes(detail));
      const risky = sound.filter(({ kind }) => kind !== 'message');
      const isClean = hasFinished && controls.length + harmful.length === 0;
      open = [];
      for (const test of failed) {
        const wanted = wantedBy(test, sound, !isClean);
        if (wanted || (isClean && risky.length === 0)) unfair.set(test.position, reasonFor(wanted));
        else open.push(test.position);
      }
      if (harmful.length === 0 && risky.length === 0) break;
      if (harmful.length === 0 || count === RUNS - 1) skipped.push(...risky.map(({ text }) => text));
    }
    return unfair;
  }

  private async describe(
    tests: number[],
    outputs: ReadonlyMap<number, string | null>,
    hiddenFiles: Record<string, Buffer>,
  ): Promise<FailedTest[]> {
    if (tests.length === 0) return [];
    const { suite, index } = this;
    const places = await Promise.all(
      tests.map(async (test): Promise<[string, string]> => {
        const [own] = await index.definitionsOf(test);
        return own ? [own.path, own.qualname] : [index.fileOf(test) ?? '', ''];
      }),
    );
    const files = {
      ...hiddenFiles,
      ...contentsOf(
        suite.tree,
        index.files.filter((path) => path.endsWith('.py')),
      ),
    };
    const distinct = [...new Map(places.map((place) => [place.join('::'), place]))];
    const answers = await applyRule(
      suite,
      'code_of_tests',
      files,
      distinct.map(([, place]) => place),
    );
    const codes = new Map(distinct.map(([key], at) => [key, answers[at]]));
    return tests.map((position, at) => {
      const { names = [], strings = [] } = codes.get(places[at]?.join('::') ?? '') ?? {};
      return { position, names, text: strings.join('\n'), output: outputs.get(position) ?? '' };
    });
  }
}
