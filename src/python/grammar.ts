// The only code that touches tree-sitter: it parses text and walks the tree once into plain data.
import { createRequire } from 'node:module';
import { Language, Parser, type Tree, type TreeCursor } from 'web-tree-sitter';
import { normalized, type PlainText } from './misparses.js';
import { ABSENT, type SyntaxNode } from './syntax.js';

export interface SyntaxTree {
  root: SyntaxNode;
  depth: number;
  /** Where the grammar first failed, or -1. */
  errorOffset: number;
}

const LEAVES = new Set([
  'identifier',
  'integer',
  'float',
  'true',
  'false',
  'none',
  'ellipsis',
  'import_prefix',
]);
const STRING_PARTS = new Set(['string_start', 'string_content', 'string_end']);
const ERROR_TYPE_ID = 0xffff;
const NON_ASCII = /[^\0-\x7f]/;

export class Grammar {
  private readonly parser = new Parser();
  /** The name of each type that is kept, by its id. Asking tree-sitter per node would cost a call each. */
  private readonly types: string[];

  constructor(language: Language) {
    this.parser.setLanguage(language);
    this.types = Array.from({ length: language.nodeTypeCount }, (_, id) => {
      const name = language.nodeTypeIsNamed(id) ? (language.nodeTypeForId(id) ?? '') : '';
      // Passing through a property key interns the name, which makes comparing it with a literal cheap.
      return STRING_PARTS.has(name) ? '' : (Object.keys({ [name]: 0 })[0] ?? '');
    });
  }

  accepts(plain: string): boolean {
    return this.withTree(plain, (tree) => !tree.rootNode.hasError);
  }

  /** Parses the plain form. Names are read from `text`, the real source. */
  parse(text: string, form: PlainText): SyntaxTree {
    return this.withTree(form.plain, (tree) => {
      const cursor = tree.walk();
      try {
        return { ...this.copy(cursor, text, form), errorOffset: errorOffset(tree) };
      } finally {
        cursor.delete();
      }
    });
  }

  private withTree<T>(plain: string, use: (tree: Tree) => T): T {
    const tree = this.parser.parse(plain);
    if (!tree) throw new Error('tree-sitter returned no tree');
    try {
      return use(tree);
    } finally {
      tree.delete();
    }
  }

  /** A loop with its own stack, so that no depth of nesting can overflow the call stack. */
  private copy(cursor: TreeCursor, text: string, form: PlainText): Omit<SyntaxTree, 'errorOffset'> {
    const ancestors: SyntaxNode[] = [];
    let parent: SyntaxNode = { ...ABSENT, children: [] };
    let depth = 0;
    for (;;) {
      const id = cursor.nodeTypeId;
      const type = id === ERROR_TYPE_ID ? 'ERROR' : this.types[id];
      if (type) {
        const node: SyntaxNode = {
          type,
          start: cursor.startIndex,
          end: cursor.endIndex,
          children: [],
          text: '',
        };
        const isLeaf = LEAVES.has(type) || (type === 'string' && form.plain[node.start] !== 'f');
        if (!isLeaf && cursor.gotoFirstChild()) {
          depth = Math.max(depth, ancestors.push(parent));
          parent = node;
          continue;
        }
        if (type === 'identifier') node.text = nameAt(text, node);
        parent.children.push(node);
      }
      while (!cursor.gotoNextSibling()) {
        const outer = ancestors.pop();
        if (!outer) return { root: parent.children[0] ?? ABSENT, depth };
        cursor.gotoParent();
        outer.children.push(normalized(parent, form));
        parent = outer;
      }
    }
  }
}

function nameAt(text: string, { start, end }: SyntaxNode): string {
  const name = text.slice(start, end);
  return NON_ASCII.test(name) ? name.normalize('NFKC') : name;
}

function errorOffset(tree: Tree): number {
  let node = tree.rootNode;
  if (!node.hasError) return -1;
  for (;;) {
    const inner = node.children.find((part) => part.hasError);
    if (!inner) return node.startIndex;
    node = inner;
  }
}

let loading: Promise<Grammar> | undefined;

export function loadGrammar(): Promise<Grammar> {
  loading ??= Parser.init().then(async () => {
    const wasm = createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm');
    return new Grammar(await Language.load(wasm));
  });
  return loading;
}
