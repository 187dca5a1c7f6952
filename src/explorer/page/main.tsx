import { type JSX, render } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { headerLink, linkTo, linkToQuery, type Params, useAddress } from './address.js';
import { lazy } from './parts/lazy.js';
import { Alert, Empty } from './parts/notices.js';
import { recall, returnTo } from './place.js';
import { usePolledState, WorkspaceState } from './server.js';
import { AttemptView } from './views/attempt.js';
import { FiguresView } from './views/figures.js';
import { MapView } from './views/map.js';
import { OverviewView } from './views/overview.js';
import { ProblemView } from './views/problem.js';

type View = (props: { params: Params }) => JSX.Element | null;

/** The views that have a title are listed in the header. */
const VIEWS = new Map<string, { title?: string; View: View }>([
  ['', { title: 'Overview', View: OverviewView }],
  ['sql', { title: 'SQL', View: lazy(async () => (await import('./views/sql.js')).SqlView) }],
  ['map', { title: 'Difficulty map', View: MapView }],
  ['figures', { title: 'Figures', View: FiguresView }],
  ['function', { View: lazy(async () => (await import('./views/function.js')).FunctionView) }],
  ['problem', { View: ProblemView }],
  ['attempt', { View: AttemptView }],
]);

const FIND = `SELECT function_id, qualname, repo, path, code_line_count, difficulty, failing_tests
FROM functions
WHERE contains(lower(qualname), lower($name))
ORDER BY length(qualname), qualname, function_id`;

function Search(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    addEventListener('keydown', (event) => {
      if (event.key !== '/' || (event.target as Element).closest('input, select, [contenteditable]')) return;
      event.preventDefault();
      input.current?.select();
    });
  }, []);
  const find = (event: Event): void => {
    event.preventDefault();
    location.assign(linkToQuery(FIND, { name: input.current?.value.trim() ?? '' }));
  };
  return (
    <form onSubmit={find}>
      <input ref={input} type="search" placeholder="Find a function  /" aria-label="Find a function" />
    </form>
  );
}

const Unknown: View = () => (
  <Empty title="There is no such view">
    <a href={linkTo('')}>Go to the overview</a>
  </Empty>
);

function App(): JSX.Element {
  const { view, params, entry } = useAddress();
  const { state, lost } = usePolledState();
  const { View = Unknown } = VIEWS.get(view) ?? {};
  const main = useRef<HTMLElement>(null);
  const place = `${view} ${params.id}`;
  const lastPlace = useRef(place);
  useLayoutEffect(() => {
    const isNew = place !== lastPlace.current;
    lastPlace.current = place;
    // Move the focus to the new view, so that the keyboard and screen readers start there, as after a page load.
    if (isNew) main.current?.focus({ preventScroll: true });
    const top = recall<number>('scroll') ?? (isNew ? 0 : undefined);
    return top === undefined ? undefined : returnTo(top);
  }, [entry]);
  return (
    <>
      <header class="top">
        <span class="brand">Breakpoint</span>
        <nav aria-label="Views">
          {[...VIEWS].map(
            ([name, { title }]) =>
              title && (
                <a key={name} href={headerLink(name)} aria-current={name === view ? 'page' : undefined}>
                  {title}
                </a>
              ),
          )}
        </nav>
        <Search />
      </header>
      <main ref={main} tabIndex={-1}>
        {lost && <Alert>{lost}</Alert>}
        {state?.trouble && <Alert>The newest results could not be read. {state.trouble}</Alert>}
        {state && (
          <WorkspaceState.Provider value={state}>
            <View key={place} params={params} />
          </WorkspaceState.Provider>
        )}
      </main>
    </>
  );
}

render(<App />, document.body);
