// Halstead's measures in two versions. One counts only operations, as radon 6 does. The other counts every token.
import { docstringOf, statementsOf } from '../../python/definitions.js';
import { firstIndex } from '../../python/lines.js';
import { canonicalNumber, stringLiteral } from '../../python/literals.js';
import { child, type SyntaxNode } from '../../python/syntax.js';
import { bracketStep, KEYWORDS, type Token } from '../../python/tokens.js';
import type { Family } from './family.js';

const columns = {
  halstead_volume: [
    'DOUBLE',
    'Halstead volume, as the tool radon 6 counts it. It grows with the number of operators and operands',
  ],
  halstead_difficulty: [
    'DOUBLE',
    'Halstead difficulty, as the tool radon 6 counts it. It grows with the number of distinct operators and with the reuse of operands',
  ],
  halstead_full_volume: ['DOUBLE', 'Halstead volume, counting every token of the body except the docstring'],
  halstead_full_difficulty: [
    'DOUBLE',
    'Halstead difficulty, counting every token of the body except the docstring',
  ],
} as const;

interface Halstead {
  volume: number;
  difficulty: number;
}

class Tally {
  private readonly operators = new Set<string>();
  private readonly operands = new Set<string>();
  private operatorCount = 0;
  private operandCount = 0;

  operator(key: string): void {
    this.operators.add(key);
    this.operatorCount++;
  }

  operand(key: string): void {
    this.operands.add(key);
    this.operandCount++;
  }

  measures(): Halstead {
    if (this.operands.size === 0) return { volume: 0, difficulty: 0 };
    return {
      volume: (this.operatorCount + this.operandCount) * Math.log2(this.operators.size + this.operands.size),
      difficulty: (this.operators.size * this.operandCount) / (2 * this.operands.size),
    };
  }
}

/**
 * radon compares operands by Python value. So `x`, `a.x` and `"x"` are one operand, and so are `1`, `1.0` and `True`.
 */
function operandKey(node: SyntaxNode, source: string): string {
  switch (node.type) {
    case 'identifier':
      return `text ${node.text}`;
    case 'attribute':
      return `text ${child(node, 1).text}`;
    case 'integer':
    case 'float':
      return canonicalNumber(source.slice(node.start, node.end));
    case 'true':
      return '1';
    case 'false':
      return '0';
    case 'none':
    case 'ellipsis':
      return node.type;
    default: {
      const literal = stringLiteral(node, source);
      if (literal && literal.kind !== 'formatted') return `${literal.kind} ${literal.value}`;
      return `node ${node.start} ${node.end}`;
    }
  }
}

function operatorsOf({ type, text }: SyntaxNode): string[] | undefined {
  switch (type) {
    case 'binary_operator':
    case 'boolean_operator':
      return [text];
    case 'augmented_assignment':
      return [text.slice(0, -1)];
    case 'unary_operator':
      return [`unary ${text}`];
    case 'not_operator':
      return ['not'];
    case 'comparison_operator':
      return text.split(',');
    default:
      return undefined;
  }
}

function radonHalstead(definition: SyntaxNode, source: string): Halstead {
  const tally = new Tally();
  const visit = (node: SyntaxNode, owner: string): void => {
    const inner = node.type === 'decorated_definition' ? child(node, -1) : node;
    if (inner.type === 'function_definition') {
      for (const statement of statementsOf(inner)) visit(statement, child(inner, 0).text);
      return;
    }
    const operators = operatorsOf(node);
    if (operators) {
      for (const operator of operators) tally.operator(operator);
      for (const operand of node.children) tally.operand(`${owner} ${operandKey(operand, source)}`);
    }
    for (const part of node.children) visit(part, owner);
  };
  visit(definition, '');
  return tally.measures();
}

const CONSTANTS = new Set(['None', 'True', 'False']);

/** Keywords and punctuation are operators, and a pair of brackets counts once. Names and literals are operands. */
function fullHalstead(tokens: readonly Token[]): Halstead {
  const tally = new Tally();
  const count = (token: Token): void => {
    if (token.kind !== 'operator' && (!KEYWORDS.has(token.text) || CONSTANTS.has(token.text)))
      tally.operand(token.text);
    else if (bracketStep(token) >= 0) tally.operator(token.text);
  };
  tokens.forEach(count);
  return tally.measures();
}

export const halstead = {
  name: 'halstead',
  columns,
  ofFunction({ node, module: { text }, tokens }) {
    const codeStart = statementsOf(node)[docstringOf(node, text) ? 1 : 0]?.start ?? Number.POSITIVE_INFINITY;
    const radon = radonHalstead(node, text);
    const full = fullHalstead(tokens.slice(firstIndex(tokens, ({ start }) => start >= codeStart)));
    return {
      halstead_volume: radon.volume,
      halstead_difficulty: radon.difficulty,
      halstead_full_volume: full.volume,
      halstead_full_difficulty: full.difficulty,
    };
  },
} satisfies Family<typeof columns>;
