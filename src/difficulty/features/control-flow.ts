// How many paths lead through a function, and how hard they are to follow.
import { parametersOf } from '../../python/parameters.js';
import { cognitive, maxNesting } from '../measures/cognitive.js';
import { cyclomatic } from '../measures/cyclomatic.js';
import type { Family } from './family.js';

const columns = {
  cyclomatic: ['INTEGER', 'Cyclomatic complexity, as radon 6 counts it'],
  cognitive: ['INTEGER', 'Cognitive complexity, after SonarSource'],
  max_nesting: ['INTEGER', 'Deepest nesting of control statements'],
} as const;

export const controlFlow = {
  columns,
  ofFunction: ({ node, module }) => ({
    cyclomatic: cyclomatic(node, module.text),
    cognitive: cognitive(node, ['self', 'cls'].includes(parametersOf(node)[0]?.name ?? '')),
    max_nesting: maxNesting(node),
  }),
} satisfies Family<typeof columns>;
