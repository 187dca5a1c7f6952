// Links to the previous and the next problem of a set.
import type { JSX } from 'preact';
import type { PlaceInSet } from '../../api.js';
import { linkTo } from '../address.js';
import { number } from '../numbers.js';

interface StepsProps {
  id: string;
  places: PlaceInSet[];
  /** The set that the user came from. A problem can be in several. */
  set: string | undefined;
}

export function SetSteps({ id, places, set: wanted }: StepsProps): JSX.Element | null {
  const place = places.find(({ set_name }) => set_name === wanted) ?? places[0];
  if (!place) return null;
  const { set_name: set, position, total } = place;
  const step = (to: string | null, label: string): JSX.Element =>
    to === null ? (
      <span class="muted">{label}</span>
    ) : (
      <a href={linkTo('problem', { id: to, set })}>{label}</a>
    );
  return (
    <nav class="toolbar" aria-label="Problems of the set">
      {step(place.previous, '← Previous')}
      {step(place.next, 'Next →')}
      <span class="muted">
        Problem {number(position)} of {number(total)} in the set {set}
        {places.map(
          ({ set_name: other }) =>
            other !== set && (
              <span key={other}>
                , also in <a href={linkTo('problem', { id, set: other })}>{other}</a>
              </span>
            ),
        )}
      </span>
    </nav>
  );
}
