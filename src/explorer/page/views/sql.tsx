import type { JSX } from 'preact';
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../core/errors.js';
import { counted } from '../../../core/wording.js';
import type { Answer, Catalog, Fault, Query, ResultPage, Sort } from '../../api.js';
import { amend, linkTo, type Params } from '../address.js';
import { duration } from '../numbers.js';
import { CatalogPanel } from '../parts/catalog.js';
import { loadVega } from '../parts/chart.js';
import { DraftInput } from '../parts/draft-input.js';
import { Editor } from '../parts/editor.js';
import { Heading } from '../parts/layout.js';
import { Alert, Note } from '../parts/notices.js';
import { ResultChart, type ResultProps } from '../parts/result-chart.js';
import { ResultTable } from '../parts/result-table.js';
import type { Position } from '../parts/table.js';
import { save } from '../save.js';
import { useRequest, WorkspaceState } from '../server.js';

const FIRST_QUERY = `SELECT function_id, repo, qualname, code_line_count, cyclomatic, harmonic, failing_tests, difficulty
FROM functions
ORDER BY difficulty DESC`;

const valuesIn = (params: Params): Params =>
  Object.fromEntries(
    Object.entries(params).flatMap(([name, value]) => (name.startsWith('$') ? [[name.slice(1), value]] : [])),
  );

function FaultNotice({ sql, fault, editor }: { sql: string; fault: Fault; editor: Editor }): JSX.Element {
  const { message, position } = fault;
  const before = sql.slice(0, position ?? 0).split('\n');
  return (
    <Alert>
      {position !== null && (
        <button type="button" class="place" onClick={() => editor.goTo(position)}>
          Line {before.length}, column {[...(before.at(-1) ?? '')].length + 1}
        </button>
      )}
      {message}
    </Alert>
  );
}

function Result(props: ResultProps & { sort: Sort | null; isBusy: boolean }): JSX.Element {
  const { query, result, sort, params, isBusy } = props;
  const [saving, setSaving] = useState<{ isBusy?: boolean; error?: string }>({});
  const download = async (): Promise<void> => {
    setSaving({ isBusy: true });
    try {
      await save('result.csv', 'csv', { ...query, sort });
      setSaving({});
    } catch (error) {
      setSaving({ error: messageOf(error) });
    }
  };
  const move = ({ sort, page }: Position): void =>
    amend(
      { sort: sort?.column, descending: sort?.descending || undefined, page: page || undefined },
      { minor: true },
    );
  const isChart = params.show === 'chart' && result.total > 0;
  const tab = (label: string, show: string | undefined, isOn: boolean): JSX.Element => (
    <button type="button" aria-pressed={isOn} onClick={() => amend({ show }, { minor: true })}>
      {label}
    </button>
  );
  return (
    <section aria-label="Result">
      <div class="toolbar">
        <span class="switch">
          {tab('Table', undefined, !isChart)}
          {tab('Chart', 'chart', isChart)}
        </span>
        <span class="muted grow" role="status">
          {counted(result.total, 'row')} in {duration(result.seconds)}
        </span>
        <button type="button" disabled={result.isCut || saving.isBusy} onClick={download}>
          {saving.isBusy ? 'Writing…' : 'Download CSV'}
        </button>
      </div>
      {saving.error && <Alert>{saving.error}</Alert>}
      {result.isCut && (
        <Note>
          The query has more rows than these {counted(result.total, 'row')}. Sorting and the chart use only
          these rows. To get all rows, use "breakpoint sql" with --out, or raise --query-rows.
        </Note>
      )}
      {isChart ? (
        <ResultChart {...{ query, result, params }} />
      ) : (
        <ResultTable {...{ result, sort, isBusy }} onMove={move} />
      )}
    </section>
  );
}

/** One run of a query. Each run gets a new component, so that old rows are never shown under a different query. */
function Run(props: {
  query: Query;
  params: Params;
  editor: Editor;
  onParameters(names: string[]): void;
  onAgain(): void;
}): JSX.Element {
  const { query, params, editor } = props;
  const { version } = useContext(WorkspaceState);
  const ranOn = useRef(version);
  const [isStopped, setStopped] = useState(false);
  const sort =
    params.sort === undefined ? null : { column: params.sort, descending: params.descending === 'true' };
  const page = /^\d{1,9}$/.test(params.page ?? '') ? Number(params.page) : 0;
  const { data, error, isLoading } = useRequest<Answer<ResultPage>>(isStopped ? null : 'query', {
    ...query,
    sort,
    page,
  });
  useLayoutEffect(() => {
    editor.mark(query.sql, data?.fault ?? null);
    // If the query could not be parsed, keep showing its previous parameters.
    if (data && (!data.fault || data.parameters.length)) props.onParameters(data.parameters);
  }, [data]);
  if (isStopped) return <Note>The query was stopped.</Note>;
  if (error) return <Alert>{error}</Alert>;
  if (!data) {
    return (
      <p class="loading toolbar" aria-busy="true">
        Running…
        <button type="button" onClick={() => setStopped(true)}>
          Stop
        </button>
      </p>
    );
  }
  if (data.fault) return <FaultNotice sql={query.sql} fault={data.fault} editor={editor} />;
  return (
    <>
      {version !== ranOn.current && (
        <Note>
          The workspace has changed since this query ran.{' '}
          <button type="button" class="link" onClick={props.onAgain}>
            Run it again
          </button>
        </Note>
      )}
      <Result {...{ query, sort, params }} result={data.result} isBusy={isLoading} />
    </>
  );
}

export function SqlView({ params }: { params: Params }): JSX.Element {
  // The editor normalises line breaks. Do the same here, so that the position of an error matches the editor's text.
  const sql = (params.q ?? FIRST_QUERY).replace(/\r\n?/g, '\n');
  const values = valuesIn(params);
  if (params.show === 'chart') void loadVega();
  const catalog = useRequest<Catalog>('catalog').data;
  const [editor, setEditor] = useState<Editor>();
  const [parameters, setParameters] = useState<string[]>(Object.keys(values));
  const [round, setRound] = useState(0);
  const query = useMemo(
    () => ({ ticket: crypto.randomUUID(), sql, params: values }),
    [sql, JSON.stringify(values), round],
  );
  const form = useRef<HTMLFormElement>(null);
  const place = useRef<HTMLDivElement>(null);

  const run = (event: Event): void => {
    event.preventDefault();
    const given = Object.fromEntries(new FormData(form.current as HTMLFormElement)) as Params;
    if (editor?.text === sql && JSON.stringify(valuesIn(given)) === JSON.stringify(values))
      setRound(round + 1);
    else {
      const { show, mark, x, y, colour } = params;
      location.assign(linkTo('sql', { q: editor?.text, ...given, show, mark, x, y, colour }));
    }
  };
  useLayoutEffect(() => {
    const made = new Editor(place.current as HTMLElement, sql, () => form.current?.requestSubmit());
    setEditor(made);
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => {
    if (editor) editor.text = sql;
  }, [sql]);
  useEffect(() => catalog && editor?.setViews(catalog.views), [editor, catalog]);

  return (
    <>
      <Heading title="SQL" />
      <div class="workbench">
        <div>
          <form ref={form} onSubmit={run}>
            <div ref={place} class="editor" />
            <div class="toolbar">
              {parameters.map((name) => (
                <label key={name} class="parameter">
                  <code>${name}</code>
                  <DraftInput name={`$${name}`} value={values[name] ?? ''} />
                </label>
              ))}
              <button type="submit" class="primary">
                Run
              </button>
              <span class="muted">Ctrl+Enter runs the query. Ctrl+Space suggests names.</span>
            </div>
          </form>
          {editor && (
            <Run
              key={query.ticket}
              {...{ query, params, editor }}
              onParameters={setParameters}
              onAgain={() => setRound(round + 1)}
            />
          )}
        </div>
        <CatalogPanel catalog={catalog} onPick={(name) => editor?.insert(name)} />
      </div>
    </>
  );
}
