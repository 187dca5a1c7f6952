// The page's state is stored in the URL after the #, so that every view can be bookmarked and shared.
import { useEffect, useState } from 'preact/hooks';
import { currentEntry, store, stored } from './place.js';

export type Params = Record<string, string>;
export type Changes = Record<string, string | number | boolean | null | undefined>;

export interface Address {
  view: string;
  params: Params;
  /** The id of its entry in the browser's history. */
  entry: string;
}

export function searchOf(params: Changes): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== null);
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : '';
}

export const linkTo = (view: string, params: Changes = {}): string => `#/${view}${searchOf(params)}`;

/** Values are passed as query parameters, and are never inserted into the SQL text. */
export const linkToQuery = (q: string, values: Params = {}): string =>
  linkTo('sql', {
    q,
    ...Object.fromEntries(Object.entries(values).map(([name, value]) => [`$${name}`, value])),
  });

function current(): Address {
  const [, view = '', search] = /^#\/([^?]*)(.*)/s.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(search)), entry: currentEntry() };
}

/**
 * Changes some parameters of the current view. An undefined value removes the parameter. A `minor` change adds no entry
 * to the browser's history, so the Back button skips it.
 */
export function amend(changes: Changes, { minor = false } = {}): void {
  const { view, params } = current();
  const link = linkTo(view, { ...params, ...changes });
  if (minor) history.replaceState(history.state, '', link);
  else location.assign(link);
  // The browser fires this event only later, if at all. Until then, a field that the user is typing in could be reset.
  dispatchEvent(new Event('hashchange'));
}

/** Makes the view's link in the header lead back to the current address. */
export const keepInHeader = (): void => store(`header ${current().view}`, location.hash);

export const headerLink = (view: string): string => stored<string>(`header ${view}`) ?? linkTo(view);

export function useAddress(): Address {
  const [address, setAddress] = useState(current);
  useEffect(() => {
    const follow = (): void => setAddress(current());
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return address;
}
