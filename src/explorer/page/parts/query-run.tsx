// One run of a query: its progress, its error, or its rows.
import type { JSX } from 'preact';
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../core/errors.js';
import { counted } from '../../../core/wording.js';
import { type Answer, type Fault, type Query, type ResultPage, ROWS_GONE, type Sort } from '../../api.js';
import { amend, type Params } from '../address.js';
import { duration } from '../numbers.js';
import { fileName, save } from '../save.js';
import { request, useRequest, WorkspaceState } from '../server.js';
import type { Editor } from './editor.js';
import { Alert, Note } from './notices.js';
import { ResultChart, type ResultProps } from './result-chart.js';
import { ResultTable } from './result-table.js';
import type { Position } from './table.js';

/** How often the page tells the server that it still shows the rows. */
const KEEP_MS = 60_000;

const Again = ({ onAgain }: { onAgain(): void }): JSX.Element => (
  <button type="button" class="link" onClick={onAgain}>
    Run it again
  </button>
);

const Failure = ({ message, onAgain }: { message: string; onAgain(): void }): JSX.Element => (
  <Alert>
    {message} {message === ROWS_GONE && <Again onAgain={onAgain} />}
  </Alert>
);

/** Named after the first view that the query reads, and the values of its parameters. */
const csvName = ({ sql, params }: Query): string =>
  fileName([/\bfrom\s+(\w+)/i.exec(sql)?.[1] ?? 'result', ...Object.values(params)], 'csv');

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

function Result(props: ResultProps & { sort: Sort | null; isBusy: boolean; onAgain(): void }): JSX.Element {
  const { query, result, sort, params, isBusy } = props;
  const [saving, setSaving] = useState<{ isBusy?: boolean; error?: string }>({});
  const download = async (): Promise<void> => {
    setSaving({ isBusy: true });
    try {
      await save(csvName(query), 'csv', { ...query, sort });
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
      {saving.error && <Failure message={saving.error} onAgain={props.onAgain} />}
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

/** Each run gets a new component, so that old rows are never shown under a different query. */
export function QueryRun(props: {
  query: Query;
  params: Params;
  editor: Editor;
  onParameters(names: string[]): void;
  onAgain(): void;
}): JSX.Element {
  const { query, params, editor, onAgain } = props;
  const { version } = useContext(WorkspaceState);
  const ranOn = useRef(version);
  const [isStopped, setStopped] = useState(false);
  const sort =
    params.sort === undefined ? null : { column: params.sort, descending: params.descending === 'true' };
  const page = /^\d{1,9}$/.test(params.page ?? '') ? Number(params.page) : 0;
  // Once rows have been shown, another page or order must come from those same rows.
  const hasShown = useRef(false);
  const body = useMemo(
    () => ({ ...query, sort, page, mayRun: !hasShown.current }),
    [JSON.stringify(sort), page],
  );
  const { data, error, isLoading } = useRequest<Answer<ResultPage>>(isStopped ? null : 'query', body);
  hasShown.current ||= data?.fault === null;
  useEffect(() => {
    const keeping = setInterval(() => request('keep', query).catch(() => {}), KEEP_MS);
    return () => clearInterval(keeping);
  }, []);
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
  if (data.fault?.message === ROWS_GONE) return <Failure message={ROWS_GONE} onAgain={onAgain} />;
  if (data.fault) return <FaultNotice sql={query.sql} fault={data.fault} editor={editor} />;
  return (
    <>
      {version !== ranOn.current && (
        <Note>
          The workspace has changed since this query ran. <Again onAgain={onAgain} />
        </Note>
      )}
      <Result {...{ query, sort, params, onAgain }} result={data.result} isBusy={isLoading} />
    </>
  );
}
