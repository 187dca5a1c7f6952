// Draws a function between its callers and its callees. A long name takes several lines, and is never cut.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FunctionDetail, Neighbour } from '../../api.js';
import { linkTo } from '../address.js';
import { number } from '../numbers.js';

const FIRST = 10;

const KINDS = { both: 'static and observed', static: 'static only', observed: 'observed only' };
type Kind = keyof typeof KINDS;

const kindOf = ({ is_static, is_observed }: Neighbour): Kind =>
  is_static ? (is_observed ? 'both' : 'static') : 'observed';

const Edge = ({ kind }: { kind: string }): JSX.Element => (
  <svg width="30" height="10" aria-hidden="true">
    <path class={`edge ${kind}`} d="M0,5 H30" />
  </svg>
);

const Arrow = ({ isShown }: { isShown: boolean }): JSX.Element => (
  <svg width="24" height="10" aria-hidden="true">
    {isShown && <path class="arrow" d="M0,4.25 H17 V1.5 L24,5 L17,8.5 V5.75 H0 Z" />}
  </svg>
);

/** A line breaks after a dot if it can. */
const Name = ({ qualname }: { qualname: string }): JSX.Element => (
  <>
    {qualname.split(/(?<=\.)/).map((part, at) => (
      <span key={at} class="word">
        {part}
      </span>
    ))}
  </>
);

/** A function whose name is in `repeated` is shown with its file and line. */
function Names({
  side,
  list,
  repeated,
}: {
  side: string;
  list: Neighbour[];
  repeated: string[];
}): JSX.Element {
  if (list.length === 0) return <p class={`${side} muted`}>No {side}</p>;
  return (
    <ul class={side} aria-label={side}>
      {list.map((other) => {
        const place = `${other.path}:${other.start_line}`;
        return (
          <li key={other.function_id}>
            <Edge kind={kindOf(other)} />
            <div>
              <a
                href={linkTo('function', { id: other.function_id })}
                title={`${place}, ${KINDS[kindOf(other)]}`}
              >
                <Name qualname={other.qualname} />
              </a>
              {repeated.includes(other.qualname) && <small>{place}</small>}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function Neighbours({ qualname, callers, callees, is_traced }: FunctionDetail): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const [left = [], right = []] = [callers, callees].map(({ items }) =>
    isWhole ? items : items.slice(0, FIRST),
  );
  const hidden = callers.total + callees.total - left.length - right.length;
  const everyone = new Map(
    [...callers.items, ...callees.items].map((one) => [one.function_id, one.qualname]),
  );
  const repeated = [qualname, ...everyone.values()].filter((name, at, all) => all.indexOf(name) < at);
  return (
    <div class="card">
      <div class="graph">
        <Names side="callers" list={left} repeated={repeated} />
        <Arrow isShown={left.length > 0} />
        <span class="own">
          <Name qualname={qualname} />
        </span>
        <Arrow isShown={right.length > 0} />
        <Names side="callees" list={right} repeated={repeated} />
      </div>
      <div class="legend">
        {Object.entries(is_traced ? KINDS : { static: 'static; no test has been traced' }).map(
          ([kind, meaning]) => (
            <span key={kind}>
              <Edge kind={kind} />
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
