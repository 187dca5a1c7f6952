// The parameters of a `def` or a lambda.
import { ABSENT, child, type SyntaxNode } from './syntax.js';

export interface Parameter {
  name: string;
  kind: 'positional' | 'keyword' | 'args' | 'kwargs';
  annotation: SyntaxNode;
  defaultValue: SyntaxNode;
}

export function parametersOf(definition: SyntaxNode): Parameter[] {
  const list = definition.children.find(({ type }) => type === 'parameters' || type === 'lambda_parameters');
  const parameters: Parameter[] = [];
  let ordinaryKind: Parameter['kind'] = 'positional';
  for (const written of list?.children ?? []) {
    if (written.type === 'keyword_separator') ordinaryKind = 'keyword';
    if (written.type.endsWith('_separator')) continue;
    const node = written.type === 'list_splat' ? child(written, 0) : written;
    const target = node.type.endsWith('_parameter') ? child(node, 0) : node;
    const isKwargs = target.type === 'dictionary_splat_pattern';
    parameters.push({
      name: (isKwargs ? child(target, 0) : target).text,
      kind: isKwargs ? 'kwargs' : node === written ? ordinaryKind : 'args',
      annotation: node.type.startsWith('typed_') ? child(node, 1) : ABSENT,
      defaultValue: node.type.endsWith('default_parameter') ? child(node, -1) : ABSENT,
    });
    if (node !== written) ordinaryKind = 'keyword';
  }
  return parameters;
}

/** The annotation after `->`. */
export function returnAnnotationOf(definition: SyntaxNode): SyntaxNode {
  const beforeBody = child(definition, -2);
  return definition.type === 'lambda' || beforeBody.type === 'parameters' ? ABSENT : beforeBody;
}
