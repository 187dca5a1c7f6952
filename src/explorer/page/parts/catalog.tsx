// The panel beside the editor. It lists the named queries, and every view and column with its description.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Catalog } from '../../api.js';
import { linkToQuery } from '../address.js';

type OnPick = (name: string) => void;
type ViewProps = { view: Catalog['views'][number]; isFiltered: boolean; onPick: OnPick };

function ViewEntry({ view, isFiltered, onPick }: ViewProps): JSX.Element {
  const [isOpen, setOpen] = useState(isFiltered);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary title={view.comment}>{view.name}</summary>
      {isOpen && (
        <ul>
          <li class="muted">{view.comment}</li>
          {view.columns.map(({ name, type, comment }) => (
            <li key={name}>
              <button type="button" title="Insert this column in the query" onClick={() => onPick(name)}>
                {name}
              </button>{' '}
              <span class="type">{type.toLowerCase()}</span>
              <p class="muted">{comment}</p>
            </li>
          ))}
        </ul>
      )}
    </details>
  );
}

export function CatalogPanel({ catalog, onPick }: { catalog?: Catalog; onPick: OnPick }): JSX.Element {
  const [filter, setFilter] = useState('');
  const wanted = filter.trim().toLowerCase();
  const matches = ({ name, comment }: { name: string; comment: string }): boolean =>
    `${name} ${comment}`.toLowerCase().includes(wanted);
  const views = (catalog?.views ?? [])
    .map((view) => (view.name.includes(wanted) ? view : { ...view, columns: view.columns.filter(matches) }))
    .filter(({ columns }) => columns.length > 0);
  return (
    <aside class="catalog" aria-label="Named queries and schema">
      <h2>Named queries</h2>
      <ul>
        {catalog?.queries.map(({ name, comment, sql }) => (
          <li key={name}>
            <a href={linkToQuery(sql)} title={comment}>
              {name}
            </a>
          </li>
        ))}
      </ul>
      <h2>Views</h2>
      <input
        type="search"
        placeholder="Find a column"
        aria-label="Find a column"
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      {views.map((view) => (
        <ViewEntry key={`${view.name} ${!wanted}`} view={view} isFiltered={!!wanted} onPick={onPick} />
      ))}
    </aside>
  );
}
