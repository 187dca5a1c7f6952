// The difficulty map's picture, and what the pointer does on it.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { DifficultyMap, MapPoint } from '../../api.js';
import { linkTo } from '../address.js';
import { axisOf } from './axis.js';
import { type Axes, type Box, boxBetween, boxHas, isBox, movedBox, type Spot } from './box.js';
import { BoxMark, Grid, Legend, Points, tipOf } from './marks.js';

const HEIGHT = 440;
const MARGIN = { left: 92, right: 28, top: 24, bottom: 48 };
/** A shorter drag is a click. */
const DRAG_PIXELS = 4;

interface MapProps {
  map: DifficultyMap;
  box: Box;
  /** Gets the box at each step of a drag, and undefined when the drag is over. */
  onDrag(box: Box | undefined): void;
  onChoose(box: Box): void;
}

/** The moment at which the button went down. */
interface Press {
  spot: Spot;
  box: Box;
  point: MapPoint | undefined;
  isInside: boolean;
  isDrag: boolean;
}

function axesOf({ points, x, y }: DifficultyMap, width: number): Axes {
  const along = (name: keyof Axes, metric: string, length: number) => {
    const values = points.flatMap((point) => [point[`${name}0`], point[`${name}1`]]);
    return axisOf(name, metric, Math.min(...values), Math.max(...values), length);
  };
  return { x: along('x', x, Math.max(100, width - MARGIN.left - MARGIN.right)), y: along('y', y, HEIGHT) };
}

export function MapChart({ map, box, onDrag, onChoose }: MapProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const press = useRef<Press>();
  const [width, setWidth] = useState(0);
  const [hovered, setHovered] = useState<MapPoint>();
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const sizes = new ResizeObserver(() => setWidth(element.clientWidth));
    sizes.observe(element);
    setWidth(element.clientWidth);
    return () => sizes.disconnect();
  }, []);
  const axes = useMemo(() => axesOf(map, width), [map, width]);
  // There can be thousands of points, so they are not drawn again at each step of a drag.
  const points = useMemo(() => <Points points={map.points} axes={axes} />, [axes]);

  const spotOf = ({ clientX, clientY }: PointerEvent): Spot => {
    const { left, top } = (frame.current as HTMLElement).getBoundingClientRect();
    return { x: clientX - left - MARGIN.left, y: top + MARGIN.top + HEIGHT - clientY };
  };
  const pointOf = ({ target }: PointerEvent): MapPoint | undefined =>
    map.points[Number((target as SVGElement).dataset.at)];
  const draggedTo = (to: Spot, { spot, box, isInside }: Press): Box =>
    isInside ? movedBox(box, axes, spot, to) : boxBetween(axes, spot, to);

  const start = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    const spot = spotOf(event);
    press.current = { spot, box, point: pointOf(event), isInside: boxHas(box, axes, spot), isDrag: false };
    frame.current?.setPointerCapture(event.pointerId);
  };
  const follow = (event: PointerEvent): void => {
    const [pressed, to] = [press.current, spotOf(event)];
    setHovered(pressed ? undefined : pointOf(event));
    if (!pressed) return;
    pressed.isDrag ||= Math.hypot(to.x - pressed.spot.x, to.y - pressed.spot.y) >= DRAG_PIXELS;
    if (pressed.isDrag) onDrag(draggedTo(to, pressed));
  };
  const click = ({ point, isInside }: Press): void => {
    if (point?.function_id) location.assign(linkTo('function', { id: point.function_id }));
    else if (!isInside) onChoose(point ? { x0: point.x0, x1: point.x1, y0: point.y0, y1: point.y1 } : {});
  };
  const release = (): void => {
    press.current = undefined;
    onDrag(undefined);
  };
  const finish = (event: PointerEvent): void => {
    const pressed = press.current;
    if (pressed?.isDrag) onChoose(draggedTo(spotOf(event), pressed));
    else if (pressed) click(pressed);
    release();
  };

  return (
    <>
      <div
        ref={frame}
        class="plot"
        role="img"
        aria-label={`${map.y} against ${map.x}`}
        onPointerDown={start}
        onPointerMove={follow}
        onPointerUp={finish}
        onPointerCancel={release}
        onPointerLeave={() => setHovered(undefined)}
      >
        <svg width="100%" height={MARGIN.top + HEIGHT + MARGIN.bottom} aria-hidden="true">
          {width > 0 && (
            <g transform={`translate(${MARGIN.left},${MARGIN.top + HEIGHT})`}>
              <Grid {...axes} />
              {isBox(box) && <BoxMark box={box} axes={axes} />}
              {points}
            </g>
          )}
        </svg>
        {hovered && (
          <p
            class="tip"
            style={{
              left: MARGIN.left + axes.x.pixelOf(hovered.x),
              bottom: MARGIN.bottom + axes.y.pixelOf(hovered.y),
            }}
          >
            {tipOf(hovered, map.x, map.y)}
          </p>
        )}
      </div>
      <Legend points={map.points} />
    </>
  );
}
