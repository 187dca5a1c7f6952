import type { Mutator } from './mutator.js';
import { arithmetic } from './mutators/arithmetic.js';
import { booleanOperator } from './mutators/boolean-operator.js';
import { boundary } from './mutators/boundary.js';
import { brokenChain } from './mutators/broken-chain.js';
import { comparison } from './mutators/comparison.js';
import { constant } from './mutators/constant.js';
import { droppedArgument } from './mutators/dropped-argument.js';
import { droppedCase } from './mutators/dropped-case.js';
import { droppedCondition } from './mutators/dropped-condition.js';
import { droppedGuard } from './mutators/dropped-guard.js';
import { droppedLoop } from './mutators/dropped-loop.js';
import { droppedStatement } from './mutators/dropped-statement.js';
import { droppedWrapper } from './mutators/dropped-wrapper.js';
import { invertedBranch } from './mutators/inverted-branch.js';
import { loopExit } from './mutators/loop-exit.js';
import { lostUpdate } from './mutators/lost-update.js';
import { noneCheck } from './mutators/none-check.js';
import { offByOne } from './mutators/off-by-one.js';
import { similarCall } from './mutators/similar-call.js';
import { swappedArguments } from './mutators/swapped-arguments.js';
import { swappedOperands } from './mutators/swapped-operands.js';
import { swappedStatements } from './mutators/swapped-statements.js';
import { wrongAttribute } from './mutators/wrong-attribute.js';
import { wrongVariable } from './mutators/wrong-variable.js';

/** If two mutators make the same mutant, it is assigned to the earlier mutator in this list. */
export const MUTATORS: readonly Mutator[] = [
  arithmetic,
  booleanOperator,
  boundary,
  brokenChain,
  comparison,
  constant,
  droppedArgument,
  droppedCase,
  droppedCondition,
  droppedGuard,
  droppedLoop,
  droppedStatement,
  droppedWrapper,
  invertedBranch,
  loopExit,
  lostUpdate,
  noneCheck,
  offByOne,
  similarCall,
  swappedArguments,
  swappedOperands,
  swappedStatements,
  wrongAttribute,
  wrongVariable,
];
