import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Config, TopLevelSpec } from 'vega-lite';
import { messageOf } from '../../../core/errors.js';
import { COLOURS } from '../../../figures/theme.js';
import { Alert } from './notices.js';

/** A view calls this as it starts, so that Vega loads while the server works. */
export const loadVega = (): Promise<typeof import('./vega.js')> => import('./vega.js');

const TEXT = {
  labelFontSize: 11.5,
  labelColor: '#616c7b',
  titleFontSize: 12.5,
  titleFontWeight: 'normal',
  titleColor: '#1d2430',
} as const;

/** The same colours as the figures, with text sizes that suit a screen. */
export const PAGE_THEME: Config = {
  font: getComputedStyle(document.documentElement).fontFamily,
  view: { stroke: null },
  mark: { color: COLOURS[0] as string },
  range: { category: COLOURS, ramp: { scheme: 'viridis' } },
  axis: { ...TEXT, titlePadding: 10, gridColor: '#eef0f3', domainColor: '#cfd5dc', tickColor: '#cfd5dc' },
  legend: TEXT,
};

interface ChartProps {
  label: string;
  /** The chart is redrawn whenever `spec` is a different object. */
  spec: TopLevelSpec;
}

export function Chart({ label, spec }: ChartProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [outcome, setOutcome] = useState<{ spec?: TopLevelSpec; error?: string }>({});
  useLayoutEffect(() => {
    // The old chart stays until the new one is ready, so that the page does not jump.
    const place = document.createElement('div');
    frame.current?.append(place);
    let isWanted = true;
    const drawn = loadVega().then(({ draw }) => draw(place, spec));
    drawn.then(
      () => {
        if (!isWanted) return;
        while (place.previousSibling) place.previousSibling.remove();
        setOutcome({ spec });
      },
      (error: unknown) => isWanted && setOutcome({ spec, error: messageOf(error) }),
    );
    return () => {
      isWanted = false;
      drawn.then(
        ({ finalize }) => finalize(),
        () => {},
      );
      document.getElementById('vg-tooltip-element')?.classList.remove('visible');
    };
  }, [spec]);
  return (
    <>
      {outcome.error && <Alert>The chart could not be drawn. {outcome.error}</Alert>}
      <div
        ref={frame}
        class="chart"
        role="img"
        aria-label={label}
        aria-busy={outcome.spec !== spec}
        hidden={!!outcome.error}
      />
    </>
  );
}
