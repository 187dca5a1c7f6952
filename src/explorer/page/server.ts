// Sends requests to the server, and keeps the page up to date with the workspace.
import { createContext } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../core/errors.js';
import type { State } from '../api.js';
import { type Changes, searchOf } from './address.js';

const POLL_MS = 1500;

export async function request(
  path: string,
  body?: object,
  signal: AbortSignal | null = null,
): Promise<Response> {
  const post = body && {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, { ...post, signal }).catch(() => {
    throw new Error('The explorer does not answer. Start it again with "breakpoint serve".');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export interface Loaded<T> {
  /** The last answer, which stays while the next one loads. */
  data?: T;
  error?: string;
  isLoading: boolean;
}

/** Repeats the request when it or `version` changes, and cancels an outdated request. A null `path` sends nothing. */
export function useRequest<T>(path: string | null, body?: object, version = ''): Loaded<T> {
  const key = JSON.stringify([path, body, version]);
  const [last, setLast] = useState<{ key?: string; data?: T; error?: string }>({});
  useLayoutEffect(() => {
    if (path === null) return;
    const controller = new AbortController();
    request(path, body, controller.signal)
      .then((response) => response.json() as Promise<T>)
      .then(
        (data) => ({ data }),
        (error: unknown) => ({ error: messageOf(error) }),
      )
      .then((outcome) => controller.signal.aborted || setLast({ key, ...outcome }));
    return () => controller.abort();
  }, [key]);
  if (path === null) return { isLoading: false };
  return { data: last.data, error: last.error, isLoading: last.key !== key };
}

/** `returns` counts how often the server has come back after it stopped responding. */
type PolledState = State & { returns: number };

export const WorkspaceState = createContext<PolledState>({
  version: '',
  workspace: '',
  flag: '',
  trouble: null,
  running: [],
  returns: 0,
});

/** Loads a view's data, and reloads it when the workspace changes. */
export function useView<T>(name: string, params: Changes = {}, body?: object): Loaded<T> {
  const state = useContext(WorkspaceState);
  const version = `${state.version} ${state.returns}`;
  // Let a running request finish first. Otherwise a slow view would never appear while the workspace keeps changing.
  const shown = useRef({ version, isLoading: false });
  if (!shown.current.isLoading) shown.current.version = version;
  const loaded = useRequest<T>(`${name}${searchOf(params)}`, body, shown.current.version);
  shown.current.isLoading = loaded.isLoading;
  const [, redraw] = useState(version);
  useEffect(() => {
    if (!loaded.isLoading && shown.current.version !== version) redraw(version);
  });
  return loaded;
}

/** `lost` says why the server does not answer. */
type Polled = { state?: PolledState; lost?: string };

/** A hidden tab does not poll, so the server is idle while nobody is looking at the page. */
export function usePolledState(): Polled {
  const [polled, setPolled] = useState<Polled>({});
  useLayoutEffect(() => {
    let last = { ...polled };
    const poll = async (): Promise<void> => {
      if (!document.hidden || !last.state) {
        const returns = (last.state?.returns ?? 0) + (last.lost ? 1 : 0);
        const next: Polled = await request('state').then(
          async (response) => ({ state: { ...((await response.json()) as State), returns } }),
          (error: unknown) => ({ state: last.state, lost: messageOf(error) }),
        );
        if (JSON.stringify(next) !== JSON.stringify(last)) setPolled(next);
        last = next;
      }
      setTimeout(poll, POLL_MS);
    };
    void poll();
  }, []);
  return polled;
}
