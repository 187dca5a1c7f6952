// The page's state lives after the # of its address, so that every view can be bookmarked and shared.
import { useEffect, useState } from 'preact/hooks';

export type Params = Record<string, string>;
export type Changes = Record<string, string | number | boolean | null | undefined>;

export interface Address {
  view: string;
  params: Params;
}

export function searchOf(params: Changes): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== null);
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : '';
}

export const linkTo = (view: string, params: Changes = {}): string => `#/${view}${searchOf(params)}`;

/** Values go in as parameters, never as part of the text. */
export const linkToQuery = (q: string, values: Params = {}): string =>
  linkTo('sql', {
    q,
    ...Object.fromEntries(Object.entries(values).map(([name, value]) => [`$${name}`, value])),
  });

function current(): Address {
  const [, view = '', search] = /^#\/([^?]*)(.*)/s.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(search)) };
}

/** Changes some parameters of the current view. Undefined drops one. Back skips a change that is `minor`. */
export function amend(changes: Changes, { minor = false } = {}): void {
  const { view, params } = current();
  const link = linkTo(view, { ...params, ...changes });
  if (minor) location.replace(link);
  else location.assign(link);
  // The browser's own event comes later, and a field that is being typed in would be set back meanwhile.
  dispatchEvent(new Event('hashchange'));
}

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
