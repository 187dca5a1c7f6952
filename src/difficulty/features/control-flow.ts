// How many paths lead through a function, and how hard they are to follow.
import { parametersOf } from '../../python/parameters.js';
import { cognitive, maxNesting } from '../measures/cognitive.js';
import { cyclomatic } from '../measures/cyclomatic.js';
import type { Family } from './family.js';

const columns = {
  cyclomatic: [
    'INTEGER',
    'Cyclomatic complexity (1 plus the number of decision points), as the tool radon 6 counts it',
  ],
  cognitive: [
    'INTEGER',
    "Cognitive complexity, based on SonarSource's definition. Nested branches add more than flat branches",
  ],
  max_nesting: ['INTEGER', 'The deepest nesting of if, for, while, try, with and match statements'],
} as const;

export const controlFlow = {
  name: 'control_flow',
  columns,
  ofFunction: ({ node, module }) => ({
    cyclomatic: cyclomatic(node, module.text),
    cognitive: cognitive(node, ['self', 'cls'].includes(parametersOf(node)[0]?.name ?? '')),
    max_nesting: maxNesting(node),
  }),
} satisfies Family<typeof columns>;
