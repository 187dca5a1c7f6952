// Turns type annotations into facts (see ./facts.ts). The resulting slot holds the values that the type describes.
import { stringLiteral } from '../../python/literals.js';
import { parseModule } from '../../python/parse.js';
import { child, dottedName, type SyntaxNode } from '../../python/syntax.js';
import { ANYTHING, type ContainerKind, type Element, NOTHING, SCALAR, type Slot } from './facts.js';
import type { Scope } from './scope.js';

const SCALARS = /^(?:str|bytes|int|float|bool|complex|Literal|AnyStr)$/;
const UNKNOWNS = /^(?:Any|object|Callable|Self|)$/;
const FIRST_ARGUMENT = /^(?:Optional|Annotated|ClassVar|Final|Required|NotRequired|InitVar|Awaitable)$/;
const MAPPINGS =
  /^(?:dict|defaultdict|(?:Default|Ordered)?Dict|(?:Mutable)?Mapping|ChainMap|Weak\w+Dictionary)$/;
const ITERABLES =
  /^(?:list|set|frozenset|deque|List|Deque|(?:Frozen|Abstract|Mutable|Weak)?Set|(?:Mutable)?Sequence|Collection|Reversible|(?:Async)?(?:Iterable|Iterator|Generator|ContextManager)|ValuesView|KeysView)$/;
const DOTTED_NAME = /^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*$/;

const lastName = (dotted: string): string => dotted.slice(dotted.lastIndexOf('.') + 1);

/** What a dotted name refers to, with forward references allowed. */
function named(dotted: string, scope: Scope): Slot {
  const [first = '', ...rest] = dotted.split('.');
  return rest.reduce(
    (from, name) => scope.emit({ op: 'load', to: scope.file.slot(), from, name }),
    scope.read(first, true),
  );
}

function namedType(dotted: string, scope: Scope, op: 'instanceOf' | 'subclassOf'): Slot {
  if (UNKNOWNS.test(lastName(dotted))) return ANYTHING;
  if (SCALARS.test(lastName(dotted))) return SCALAR;
  return scope.emit({ op, to: scope.file.slot(), type: named(dotted, scope) });
}

function genericType(node: SyntaxNode, scope: Scope, source: string): Slot {
  const dotted = dottedName(child(node, 0));
  const name = lastName(dotted);
  const parts = node.children.slice(1);
  const argument = (index: number): Slot => annotated(child(node, index + 1), scope, source);
  const container = (kind: ContainerKind, elements: Element[], keys?: Slot): Slot =>
    scope.emit({ op: 'container', to: scope.file.slot(), kind, elements, keys });

  if (FIRST_ARGUMENT.test(name)) return argument(0);
  if (name === 'Union') return scope.union(parts.map((_, index) => argument(index)));
  if (name === 'type' || name === 'Type') {
    const inner = child(node, 1);
    return namedType(stringLiteral(inner, source)?.value ?? dottedName(inner), scope, 'subclassOf');
  }
  if (MAPPINGS.test(name)) return container('dict', [[argument(1)]], argument(0));
  const isTuple = name === 'tuple' || name === 'Tuple';
  if (isTuple && parts.at(-1)?.type !== 'ellipsis') {
    return container(
      'tuple',
      parts.map((_, index) => [argument(index), String(index)]),
    );
  }
  return isTuple || ITERABLES.test(name)
    ? container('list', [[argument(0)]])
    : namedType(dotted, scope, 'instanceOf');
}

export function annotated(node: SyntaxNode, scope: Scope, source = scope.file.module.text): Slot {
  switch (node.type) {
    case 'absent':
    case 'none':
      return NOTHING;
    case 'binary_operator':
      return scope.union(node.children.map((part) => annotated(part, scope, source)));
    case 'subscript':
      return genericType(node, scope, source);
    case 'string': {
      const text = stringLiteral(node, source)?.value.trim() ?? '';
      if (DOTTED_NAME.test(text)) return namedType(text, scope, 'instanceOf');
      const quoted = parseModule(`(${text})`, scope.file.grammar);
      return annotated(child(child(quoted.root, 0), 0), scope, quoted.text);
    }
    default:
      return namedType(dottedName(node), scope, 'instanceOf');
  }
}

/** The slot for a value that has a type annotation. */
export function typed(scope: Scope, from: Slot, type: Slot): Slot {
  if (type === NOTHING || type === ANYTHING) return from;
  return type === SCALAR ? SCALAR : scope.emit({ op: 'typed', to: scope.file.slot(), from, type });
}

export function isSelfType(node: SyntaxNode, source: string): boolean {
  return lastName(stringLiteral(node, source)?.value ?? dottedName(node)) === 'Self';
}
