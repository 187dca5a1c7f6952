import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionSource,
  closeBrackets,
  closeBracketsKeymap,
  completeFromList,
  ifNotIn,
} from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { SQLDialect, sql } from '@codemirror/lang-sql';
import { bracketMatching, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { Annotation, Compartment, type Extension, Transaction } from '@codemirror/state';
import { EditorView, hoverTooltip, keymap, lineNumbers } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import type { Catalog, Fault } from '../../api.js';

/**
 * A short list of keywords. PostgreSQL's long list would hide the columns among the completions, and would colour some
 * columns as keywords.
 */
const DUCKDB = SQLDialect.define({
  keywords:
    `all and anti as asc between by case cast cross desc describe distinct else end except exclude exists filter
    from full group having ilike in inner intersect is join left like limit not nulls offset on or order over partition
    pivot qualify recursive right select semi summarize then union unpivot using when where window with`.replace(
      /\s+/g,
      ' ',
    ),
  builtin:
    'avg coalesce corr count floor length lower max median min quantile_cont round stddev string_agg sum unnest',
  types: 'bigint boolean double int integer json text varchar',
});

type Views = Catalog['views'];

const completionOf = ({ name, type, comment }: Views[number]['columns'][number]): Completion => ({
  label: name,
  type: 'property',
  detail: type.toLowerCase(),
  info: comment,
});

/** The columns of the views that the query names. If it names no view yet, the columns of `functions`. */
function columnsIn(views: Views, text: string): Views[number]['columns'] {
  const words = new Set(text.toLowerCase().match(/\w+/g));
  const named = views.filter(({ name }) => words.has(name));
  const columns = (named.length ? named : views.filter(({ name }) => name === 'functions')).flatMap(
    (view) => view.columns,
  );
  return [...new Map(columns.map((column) => [column.name, column])).values()];
}

function languageFor(views: Views): Extension {
  const schema = Object.fromEntries(
    views.map(({ name, comment, columns }) => [
      name,
      {
        self: { label: name, type: 'type', detail: 'view', info: comment },
        children: columns.map(completionOf),
      },
    ]),
  );
  // CodeMirror's SQL support completes a column only after a view's name and a dot, so we add plain column names.
  const bareColumns: CompletionSource = (context) =>
    context.matchBefore(/[.$]\w*/)
      ? null
      : completeFromList(columnsIn(views, context.state.doc.toString()).map(completionOf))(context);
  const comments = hoverTooltip(({ state }, position) => {
    const word = state.wordAt(position);
    const name = word && state.sliceDoc(word.from, word.to).toLowerCase();
    const known = [...columnsIn(views, state.doc.toString()), ...views].find((part) => part.name === name);
    if (!word || !known) return null;
    const dom = Object.assign(document.createElement('div'), {
      className: 'comment',
      textContent: known.comment,
    });
    return { pos: word.from, end: word.to, create: () => ({ dom }) };
  });
  return [
    sql({ dialect: DUCKDB, schema, upperCaseKeywords: true }),
    DUCKDB.language.data.of({
      autocomplete: ifNotIn(['String', 'LineComment', 'BlockComment'], bareColumns),
    }),
    comments,
  ];
}

const LOADED = Annotation.define<boolean>();

export class Editor {
  readonly #view: EditorView;
  readonly #language = new Compartment();

  constructor(parent: HTMLElement, onRun: () => void, onEdit: (text: string) => void) {
    const run = (): boolean => {
      onRun();
      return true;
    };
    this.#view = new EditorView({
      parent,
      extensions: [
        // Tab accepts a completion. If there is none, Tab moves the focus as usual.
        keymap.of([
          { key: 'Mod-Enter', run },
          { key: 'Tab', run: acceptCompletion },
          ...closeBracketsKeymap,
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        this.#language.of(languageFor([])),
        lineNumbers(),
        history(),
        closeBrackets(),
        bracketMatching(),
        autocompletion({ icons: false }),
        syntaxHighlighting(classHighlighter),
        EditorView.lineWrapping,
        EditorView.updateListener.of(({ docChanged, transactions }) => {
          if (docChanged && !transactions.some((change) => change.annotation(LOADED))) onEdit(this.text);
        }),
        EditorView.contentAttributes.of({ 'aria-label': 'Query' }),
      ],
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  replace(insert: string, annotations: Annotation<boolean>[] = []): void {
    if (insert !== this.text)
      this.#view.dispatch({ changes: { from: 0, to: this.text.length, insert }, annotations });
  }

  /** Shows another query. This is not an edit by the user. */
  load(text: string): void {
    this.replace(text, [LOADED.of(true), Transaction.addToHistory.of(this.text !== '')]);
  }

  setViews(views: Views): void {
    this.#view.dispatch({ effects: this.#language.reconfigure(languageFor(views)) });
  }

  insert(text: string): void {
    this.#view.dispatch(this.#view.state.replaceSelection(text));
    this.#view.focus();
  }

  goTo(position: number): void {
    this.#view.dispatch({
      selection: { anchor: Math.min(position, this.text.length) },
      scrollIntoView: true,
    });
    this.#view.focus();
  }

  /** Underlines the word at which `query` failed, unless the text has been edited since. */
  mark(query: string, fault: Fault | null): void {
    const marks = [];
    if (fault && fault.position !== null && query === this.text) {
      const from = Math.min(fault.position, query.length);
      const { length } = /^(?:\w+|\S)?/u.exec(query.slice(from))?.[0] ?? '';
      marks.push({ from, to: from + length, severity: 'error' as const, message: fault.message });
    }
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  destroy(): void {
    this.#view.destroy();
  }
}
