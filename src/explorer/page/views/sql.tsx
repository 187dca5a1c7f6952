import type { JSX } from 'preact';
import { useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Catalog } from '../../api.js';
import { keepInHeader, linkTo, type Params } from '../address.js';
import { CatalogPanel } from '../parts/catalog.js';
import { loadVega } from '../parts/chart.js';
import { DraftInput } from '../parts/draft-input.js';
import { Editor } from '../parts/editor.js';
import { Heading } from '../parts/layout.js';
import { QueryRun } from '../parts/query-run.js';
import { recall, remember, store, stored } from '../place.js';
import { useRequest, WorkspaceState } from '../server.js';

const FIRST_QUERY = `SELECT function_id, repo, qualname, code_line_count, cyclomatic, harmonic, failing_tests, difficulty
FROM functions
ORDER BY difficulty DESC`;

const valuesIn = (params: Params): Params =>
  Object.fromEntries(
    Object.entries(params).flatMap(([name, value]) => (name.startsWith('$') ? [[name.slice(1), value]] : [])),
  );

/** Edits that have not been run are kept under the query that they started from. */
const draftKey = (sql: string): string => `draft ${sql}`;

/** The Back button returns to the same run of the query, and so to the same rows, unless the workspace has changed. */
function useTicket(query: unknown): [ticket: string, renew: () => void] {
  const { version } = useContext(WorkspaceState);
  const [round, setRound] = useState(0);
  const ticket = useMemo(() => {
    const last = recall<{ ticket: string; version: string }>('run');
    const ticket = last?.version === version ? last.ticket : crypto.randomUUID();
    remember('run', { ticket, version });
    return ticket;
  }, [JSON.stringify(query), round]);
  const renew = (): void => {
    remember('run', undefined);
    setRound(round + 1);
  };
  return [ticket, renew];
}

export function SqlView({ params }: { params: Params }): JSX.Element {
  // The editor normalises line breaks. Do the same here, so that the position of an error matches the editor's text.
  const sql = (params.q ?? FIRST_QUERY).replace(/\r\n?/g, '\n');
  const values = valuesIn(params);
  if (params.show === 'chart') void loadVega();
  const catalog = useRequest<Catalog>('catalog').data;
  const [editor, setEditor] = useState<Editor>();
  const [parameters, setParameters] = useState<string[]>(Object.keys(values));
  const [ticket, runAgain] = useTicket([sql, values]);
  const [isEdited, setEdited] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  const place = useRef<HTMLDivElement>(null);
  const ranSql = useRef(sql);
  ranSql.current = sql;

  const keepDraft = (text: string): void => {
    const isDraft = text !== ranSql.current;
    store(draftKey(ranSql.current), isDraft ? text : undefined);
    setEdited(isDraft);
    if (isDraft) keepInHeader();
  };
  const run = (event: Event): void => {
    event.preventDefault();
    const given = Object.fromEntries(new FormData(form.current as HTMLFormElement)) as Params;
    if (editor?.text === sql && JSON.stringify(valuesIn(given)) === JSON.stringify(values)) runAgain();
    else {
      const { show, mark, x, y, colour } = params;
      keepDraft(sql);
      location.assign(linkTo('sql', { q: editor?.text, ...given, show, mark, x, y, colour }));
    }
    keepInHeader();
  };
  useLayoutEffect(() => {
    const made = new Editor(place.current as HTMLElement, () => form.current?.requestSubmit(), keepDraft);
    setEditor(made);
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => {
    const draft = stored<string>(draftKey(sql));
    editor?.load(draft ?? sql);
    setEdited(draft !== undefined);
  }, [editor, sql]);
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
              <span class="muted grow">Ctrl+Enter runs the query. Ctrl+Space suggests names.</span>
              {isEdited && (
                <span class="muted">
                  Your edits have not been run.{' '}
                  <button type="button" class="link" onClick={() => editor?.replace(sql)}>
                    Discard them
                  </button>
                </span>
              )}
            </div>
          </form>
          {editor && (
            <QueryRun
              key={ticket}
              query={{ ticket, sql, params: values }}
              {...{ params, editor }}
              onParameters={setParameters}
              onAgain={runAgain}
            />
          )}
        </div>
        <CatalogPanel catalog={catalog} onPick={(name) => editor?.insert(name)} />
      </div>
    </>
  );
}
