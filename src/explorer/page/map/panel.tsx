// The panel beside the map: the box's bounds, its count, its query, and the command that makes it a set.
import type { JSX } from 'preact';
import { counted, shellWord } from '../../../core/wording.js';
import type { DifficultyMap } from '../../api.js';
import { amend, linkToQuery, type Params } from '../address.js';
import { Command, Copyable } from '../parts/command.js';

/** Inputs for selecting a region with the keyboard instead of by dragging. */
function Range({ metric, axis, params }: { metric: string; axis: string; params: Params }): JSX.Element {
  const end = (name: string, word: string): JSX.Element => (
    <input
      type="number"
      step="any"
      placeholder={word}
      aria-label={`${metric} ${word}`}
      value={params[name] ?? ''}
      onInput={({ currentTarget }) =>
        currentTarget.validity.badInput ||
        amend({ [name]: currentTarget.value || undefined, page: undefined }, { minor: true })
      }
    />
  );
  return (
    <div class="field range">
      <span>{metric}</span>
      {end(`${axis}0`, 'from')}
      {end(`${axis}1`, 'to')}
    </div>
  );
}

function MakeSet({ sql, name }: { sql: string; name: string }): JSX.Element {
  // A name that starts with a dash would be read as a flag.
  const set = shellWord(name.replace(/^[\s-]+/, '').trim() || 'region');
  // Double quotes are easier to read around SQL. We use them if the shell would expand nothing inside them.
  const quoted = /["$`\\!]/.test(sql) ? shellWord(sql) : `"${sql}"`;
  return (
    <>
      <div class="field">
        <span>
          Query · <a href={linkToQuery(sql)}>open it</a>
        </span>
        <Copyable text={sql} label="query" />
      </div>
      <label class="field">
        <span>Make it a set, named</span>
        <input
          placeholder="region"
          value={name}
          onInput={({ currentTarget }) => amend({ name: currentTarget.value || undefined }, { minor: true })}
        />
      </label>
      <Command args={`select ${set} --sql ${quoted}`} />
    </>
  );
}

interface PanelProps {
  map: DifficultyMap;
  params: Params;
  /** True while the count and the query are still those of the previous box. */
  isBusy: boolean;
  onClear: (() => void) | undefined;
}

export const BoxPanel = ({ map, params, isBusy, onClear }: PanelProps): JSX.Element => (
  <aside class="card box-panel" aria-label="Region" aria-busy={isBusy}>
    <header>
      <h2 role="status">{counted(map.selected.total, 'function')}</h2>
      {onClear && (
        <button type="button" class="link" onClick={onClear}>
          Clear the region
        </button>
      )}
    </header>
    <Range metric={map.x} axis="x" params={params} />
    <Range metric={map.y} axis="y" params={params} />
    <MakeSet sql={map.selected.sql} name={params.name ?? ''} />
  </aside>
);
