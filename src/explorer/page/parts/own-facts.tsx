import type { JSX } from 'preact';
import type { OwnValues } from '../../api.js';
import { number } from '../numbers.js';
import { Facts } from './layout.js';

/** The user's own columns, for those that have a value. */
export function OwnFacts({ values }: { values: OwnValues }): JSX.Element | null {
  const facts = Object.entries(values).flatMap(([name, value]) =>
    value === null ? [] : [[name, typeof value === 'number' ? number(value) : String(value).slice(0, 200)]],
  );
  return facts.length ? <Facts facts={Object.fromEntries(facts)} /> : null;
}
