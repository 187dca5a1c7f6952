// Stores the user's position in a view in the browser's history entry, so that the Back button returns there.
export const recall = <T>(name: string): T | undefined => (history.state as Record<string, T> | null)?.[name];

export const remember = (name: string, value: unknown): void =>
  history.replaceState({ ...history.state, [name]: value }, '');

const FOLLOW_MS = 3000;

addEventListener('click', () => remember('scroll', scrollY), { capture: true });

/**
 * Restores the scroll position. A view grows as its data arrives, so this keeps scrolling until the page is long
 * enough. Returns a function that stops the scrolling.
 */
export function returnToPlace(): () => void {
  const top = recall<number>('scroll') ?? 0;
  const growth = new ResizeObserver(() => {
    scrollTo(0, top);
    if (scrollY >= top - 1) growth.disconnect();
  });
  growth.observe(document.body);
  setTimeout(() => growth.disconnect(), FOLLOW_MS);
  return () => growth.disconnect();
}
