// Keeps the user's place for as long as the browser's tab is open: the scroll position and the state of each entry in
// the history, so that the Back button returns there.

/** The browser may refuse storage, or run out of it. The page then works without a memory. */
export function stored<T>(key: string): T | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(key) ?? 'null') as T | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** An undefined value removes the key. */
export function store(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {}
}

/** The id of the current entry in the browser's history. */
export function currentEntry(): string {
  if (typeof history.state !== 'string') history.replaceState(crypto.randomUUID(), '');
  return history.state;
}

export const recall = <T>(name: string): T | undefined => stored(`${currentEntry()} ${name}`);

export const remember = (name: string, value: unknown): void => store(`${currentEntry()} ${name}`, value);

// The browser would scroll at once, before the view has its data. Without that, the old view is still in its place when
// the address changes, however the user left it.
history.scrollRestoration = 'manual';
let shownEntry = currentEntry();
const keepScroll = (): void => store(`${shownEntry} scroll`, scrollY);
addEventListener('pagehide', keepScroll);
for (const move of ['popstate', 'hashchange'])
  addEventListener(move, () => {
    if (shownEntry !== currentEntry()) keepScroll();
    shownEntry = currentEntry();
  });

/**
 * A view grows as its data arrives, so this keeps scrolling to `top` until it gets there, or the user does something.
 * Returns a function that stops it.
 */
export function returnTo(top: number): () => void {
  const stopped = new AbortController();
  const stop = (): void => stopped.abort();
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) stop();
  });
  growth.observe(document.body);
  stopped.signal.addEventListener('abort', () => growth.disconnect());
  for (const input of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(input, stop, { signal: stopped.signal });
  return stop;
}
