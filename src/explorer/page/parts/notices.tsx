// What the page shows in place of content that is loading, is missing or has failed.
import type { JSX, RenderableProps } from 'preact';
import type { Loaded } from '../server.js';

export const Loading = (): JSX.Element => (
  <p class="loading" role="status" aria-busy="true">
    Loading…
  </p>
);

export const Alert = ({ children }: RenderableProps<object>): JSX.Element => (
  <div class="alert" role="alert">
    {children}
  </div>
);

export const Note = ({ children }: RenderableProps<object>): JSX.Element => <p class="note">{children}</p>;

export const Empty = ({ title, children }: RenderableProps<{ title: string }>): JSX.Element => (
  <div class="empty">
    <p class="empty-title">{title}</p>
    {children}
  </div>
);

/** For a view that has no data. Shows the error, or that the data is still loading. */
export const Pending = ({ of }: { of: Loaded<unknown> }): JSX.Element =>
  of.error ? <Alert>{of.error}</Alert> : <Loading />;
