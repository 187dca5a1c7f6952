// Draws a function between its callers and its callees. Each name is an ordinary link, and only the edges are SVG.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FunctionDetail, Neighbour } from '../../api.js';
import { linkTo } from '../address.js';
import { number } from '../numbers.js';

const ROW = 30;
const SPAN = 120;
const FIRST = 10;

const KINDS = { both: 'static and observed', static: 'static only', observed: 'observed only' };
type Kind = keyof typeof KINDS;

const kindOf = ({ is_static, is_observed }: Neighbour): Kind =>
  is_static ? (is_observed ? 'both' : 'static') : 'observed';

function Names({ side, list }: { side: string; list: Neighbour[] }): JSX.Element {
  if (list.length === 0) return <p class={`${side} muted`}>No {side}</p>;
  return (
    <ul class={side} aria-label={side}>
      {list.map((other) => (
        <li key={other.function_id} style={{ height: ROW }}>
          <a
            href={linkTo('function', { id: other.function_id })}
            title={`${other.path}:${other.start_line}, ${KINDS[kindOf(other)]}`}
          >
            <bdi>
              {other.qualname}
              {list.filter(({ qualname }) => qualname === other.qualname).length > 1 && (
                <span class="muted">:{other.start_line}</span>
              )}
            </bdi>
          </a>
        </li>
      ))}
    </ul>
  );
}

function Edges({ list, isInward }: { list: Neighbour[]; isInward: boolean }): JSX.Element {
  const height = ROW * Math.max(1, list.length);
  return (
    <svg width={SPAN} height={height} aria-hidden="true">
      {list.map((other, at) => {
        const ends = [ROW * (at + 0.5), height / 2];
        const [from, to = 0] = isInward ? ends : ends.reverse();
        return (
          <g key={other.function_id}>
            <path
              class={`edge ${kindOf(other)}`}
              d={`M0,${from} C${SPAN / 2},${from} ${SPAN / 2},${to} ${SPAN - 7},${to}`}
            />
            <path class="arrow" d={`M${SPAN - 1},${to} l-7,-3.5 v7 z`} />
          </g>
        );
      })}
    </svg>
  );
}

export function Neighbours({ qualname, callers, callees, is_traced }: FunctionDetail): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const [left = [], right = []] = [callers, callees].map(({ items }) =>
    isWhole ? items : items.slice(0, FIRST),
  );
  const hidden = callers.total + callees.total - left.length - right.length;
  return (
    <div class="card">
      <div class="graph">
        <Names side="callers" list={left} />
        <Edges list={left} isInward={true} />
        <span class="own">{qualname}</span>
        <Edges list={right} isInward={false} />
        <Names side="callees" list={right} />
      </div>
      <div class="legend">
        {Object.entries(is_traced ? KINDS : { static: 'static; no test has been traced' }).map(
          ([kind, meaning]) => (
            <span key={kind}>
              <svg width="30" height="10" aria-hidden="true">
                <path class={`edge ${kind}`} d="M0,5 H30" />
              </svg>
              {meaning}
            </span>
          ),
        )}
        {hidden > 0 && isWhole && <span>{number(hidden)} more are not drawn</span>}
        {hidden > 0 && !isWhole && (
          <button type="button" onClick={() => setWhole(true)}>
            Show {number(hidden)} more
          </button>
        )}
      </div>
    </div>
  );
}
