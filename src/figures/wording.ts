import { problems } from '../schema/problem.js';
import { fixed } from './tables/sheet.js';

const TITLES: Record<string, string> = {
  difficulty: 'Difficulty (percentile)',
  local_difficulty: 'Size (percentile)',
  system_difficulty: 'Centrality (percentile)',
  code_line_count: 'Code lines',
  'ln(code_line_count)': 'Log code lines',
  line_count: 'Lines',
  body_statements: 'Statements',
  body_tokens: 'Tokens of code',
  is_stub: 'Stub',
  cyclomatic: 'Cyclomatic complexity',
  cognitive: 'Cognitive complexity',
  halstead_volume: 'Halstead volume',
  in_degree: 'Callers',
  out_degree: 'Callees',
  harmonic: 'Harmonic centrality',
  harmonic_sum: 'Harmonic centrality (sum)',
  pagerank: 'PageRank',
  betweenness: 'Betweenness',
  n_corruptions: 'Corruptions',
  ochiai_rank: 'Ochiai rank',
  test_distance: 'Calls from a test',
  callers: 'Callers of all changed functions',
  solve_rate: 'Solve rate',
};

/** A column's name as a reader of a paper would say it. Any other text stays as it is. */
export function titleOf(name: string): string {
  if (Object.hasOwn(TITLES, name)) return TITLES[name] as string;
  return Object.hasOwn(problems.columns, name)
    ? name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ')
    : name;
}

/** The same, for the middle of a sentence. */
export const inSentence = (name: string): string =>
  titleOf(name) === name || /^(PageRank|Halstead|Ochiai)/.test(titleOf(name))
    ? titleOf(name)
    : titleOf(name).toLowerCase();

/** Drops the sentences that tell the author which command to run. They do not belong in a paper. */
export const forReaders = (text: string): string =>
  text.replace(
    / ?(?:(?:Run|Use) "breakpoint |"breakpoint stats |--json lists |See the column ).*?\.(?= |$)/g,
    '',
  );

export const signed = (value: number, digits: number): string => fixed(value, digits).replace('-', '−');
