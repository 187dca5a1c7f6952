// The figure `call-graph`, with a layer on top that names what is under the pointer, and shows its calls.
import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { counted } from '../../../core/wording.js';
import { arrowsIn } from '../../../figures/call-graph/arrows.js';
import type { GraphPlaces } from '../../../figures/call-graph/places.js';
import { linkTo, type Params } from '../address.js';
import { number, percent } from '../numbers.js';
import { Facts } from './layout.js';

type Node = GraphPlaces['nodes'][number];

/** The two directions of a call, seen from one circle. `own` is the end of the link at which that circle is. */
const SIDES = [
  { title: 'Called by', name: 'callers', own: 'to', other: 'from' },
  { title: 'Calls', name: 'callees', own: 'from', other: 'to' },
] as const;
const MAX_LISTED = 12;

interface Props {
  graph: GraphPlaces;
  params: Params;
}

const linkToModule = ({ graph, params }: Props, module: string): string =>
  linkTo('graph', { ...params, repo: graph.repo, module });

const linkOf = (props: Props, { id }: Node): string =>
  props.graph.unit === 'function' ? linkTo('function', { id }) : linkToModule(props, id);

function Details({ at, ...props }: Props & { at: number }): JSX.Element {
  const { nodes, links, unit, size, colour, isRate } = props.graph;
  const node = nodes[at] as Node;
  const isFunction = unit === 'function';
  const facts = {
    Functions: isFunction ? undefined : number(node.functions),
    [isFunction ? size : `Sum of ${size}`]: number(node.size),
    ...(isRate
      ? {
          'Solve rate':
            node.value === null
              ? 'no attempts'
              : `${percent(node.value)} of ${counted(node.attempts, 'attempt')}`,
        }
      : { [isFunction ? colour : `Mean ${colour}`]: number(node.value) }),
  };
  return (
    <>
      <h2>
        <a href={linkOf(props, node)}>{node.name}</a>
      </h2>
      {isFunction && <p class="muted">{node.path}</p>}
      <Facts facts={facts} />
      {SIDES.map(({ title, name, own, other }) => {
        const found = links.filter((link) => link[own] === at).sort((a, b) => b.calls - a.calls);
        return (
          <div key={name}>
            <h3 class={name}>
              {title} {counted(found.length, unit)}
              {props.graph.module !== undefined && ' here'}
            </h3>
            <ul aria-label={title}>
              {found.slice(0, MAX_LISTED).map((link) => (
                <li key={link[other]}>
                  <a href={linkOf(props, nodes[link[other]] as Node)}>{nodes[link[other]]?.name}</a>
                </li>
              ))}
              {found.length > MAX_LISTED && <li class="muted">and {found.length - MAX_LISTED} more</li>}
            </ul>
          </div>
        );
      })}
    </>
  );
}

/** Fades the picture, except for one circle and its neighbours. It draws all of their calls, even those that the figure leaves out. */
function Spotlight({ graph, at }: { graph: GraphPlaces; at: number }): JSX.Element {
  const { nodes, width, height } = graph;
  const arrowOf = useMemo(() => arrowsIn(graph), [graph]);
  const links = graph.links.filter(({ from, to }) => from === at || to === at);
  const lit = [...new Set([at, ...links.flatMap(({ from, to }) => [from, to])])].map(
    (one) => nodes[one] as Node,
  );
  const { x, y, r, name } = nodes[at] as Node;
  const side = x < width / 4 ? 'start' : x > (3 * width) / 4 ? 'end' : 'middle';
  return (
    <g class="spotlight">
      <mask id="lit">
        <rect width={width} height={height} fill="white" />
        {lit.map((node) => (
          <circle key={node.id} cx={node.x} cy={node.y} r={node.r + 0.4} />
        ))}
      </mask>
      <g mask="url(#lit)">
        <rect class="veil" width={width} height={height} />
        {links.map((link) => {
          const { path, width: stroke } = arrowOf(link, links.length < 40);
          return (
            <path key={path} class={link.to === at ? 'callers' : 'callees'} d={path} stroke-width={stroke} />
          );
        })}
      </g>
      <circle class="ring" cx={x} cy={y} r={r + 1.2} />
      <text x={x} y={y - r < 14 ? y + r + 9 : y - r - 4} text-anchor={side}>
        {name}
      </text>
    </g>
  );
}

export function GraphPicture({ image, ...props }: Props & { image: ComponentChildren }): JSX.Element {
  const { graph, params } = props;
  const { nodes, groups, labels, unit, width, height } = graph;
  /** The circle that was last pointed at stays in the panel, so that the pointer can reach its links. */
  const [pointed, setPointed] = useState<{ id: string; isOn: boolean }>();
  const focus = nodes.findIndex(({ id }) => id === (unit === 'function' ? params.function : params.path));
  const last = nodes.findIndex(({ id }) => id === pointed?.id);
  const [lit, described] = [pointed?.isOn ? last : focus, last < 0 ? focus : last];
  const point = (id: string, isOn: boolean) => () => setPointed({ id, isOn });
  return (
    <div class="call-graph">
      <div class="picture">
        {image}
        <svg viewBox={`0 0 ${width} ${height}`} aria-label="The circles of the call graph">
          {groups.map(({ path, label, x, y, r }, at) => {
            const name = labels.find((one) => one.kind === 'group' && one.of === at);
            return (
              path &&
              path !== graph.module && (
                <a key={path} href={linkToModule(props, path)} aria-label={`Open ${label}`}>
                  <title>{path}</title>
                  <circle class="disc" cx={x} cy={y} r={r} />
                  {name && (
                    <rect
                      x={name.x - name.width / 2}
                      y={name.y - name.height / 2}
                      width={name.width}
                      height={name.height}
                    />
                  )}
                </a>
              )
            );
          })}
          {lit >= 0 && <Spotlight graph={graph} at={lit} />}
          {nodes.map((node) => (
            <a
              key={node.id}
              href={linkOf(props, node)}
              aria-label={node.name}
              onPointerEnter={point(node.id, true)}
              onPointerLeave={point(node.id, false)}
              onFocus={point(node.id, true)}
              onBlur={point(node.id, false)}
            >
              <circle cx={node.x} cy={node.y} r={Math.max(2.2, node.r + 0.5)} />
            </a>
          ))}
        </svg>
      </div>
      <aside aria-label="Details">
        {described >= 0 ? (
          <Details {...props} at={described} />
        ) : (
          <p class="muted">
            Point at a circle to see its name and its calls. Click it to open that {unit}.
            {groups.some(({ path }) => path && path !== graph.module) &&
              ' Click a grey disc to see only that part.'}
          </p>
        )}
      </aside>
    </div>
  );
}
