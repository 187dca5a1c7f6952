// The limits on a query that is run from the page.
import { counted } from '../core/wording.js';

export interface QueryLimits {
  seconds: number;
  megabytes: number;
  rows: number;
}

export const DEFAULT_LIMITS: QueryLimits = { seconds: 30, megabytes: 2048, rows: 500_000 };

const advice = (flag: string): string =>
  `Make the query smaller, start the explorer with a higher ${flag}, or use "breakpoint sql", which has no such limit.`;

export const tooSlow = ({ seconds }: QueryLimits): string =>
  `The query was stopped after ${counted(seconds, 'second')}. ${advice('--query-seconds')}`;

export const tooLarge = ({ megabytes }: QueryLimits): string =>
  `The query needs more than ${megabytes} MB of memory. ${advice('--query-memory-mb')}`;

export const tooLong = ({ rows }: QueryLimits): string =>
  `The query has more than ${counted(rows, 'row')}, so the file would be incomplete. ${advice('--query-rows')}`;
