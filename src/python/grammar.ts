// The only code that uses tree-sitter directly. It parses text, and copies the tree into plain objects in one pass.
import { createRequire } from 'node:module';
import { Language, Parser, type TreeCursor } from 'web-tree-sitter';
import { normalized, type PlainText } from './misparses.js';
import { ABSENT, type SyntaxNode } from './syntax.js';

export interface SyntaxTree {
  root: SyntaxNode;
  depth: number;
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

export class Grammar {
  private readonly parser = new Parser();
  /** The name of each node type that we keep, by type id. This saves one call into tree-sitter for each node. */
  private readonly types: string[];

  constructor(language: Language) {
    this.parser.setLanguage(language);
    this.types = Array.from({ length: language.nodeTypeCount }, (_, id) => {
      const name = language.nodeTypeIsNamed(id) ? (language.nodeTypeForId(id) ?? '') : '';
      // Using the name as a property key interns the string, which makes comparisons with a literal fast.
      return STRING_PARTS.has(name) ? '' : (Object.keys({ [name]: 0 })[0] ?? '');
    });
  }

  /** Undefined if the text has a syntax error. */
  parse(form: PlainText): SyntaxTree | undefined {
    const tree = this.parser.parse(form.plain);
    if (!tree) throw new Error('tree-sitter returned no tree');
    const { rootNode } = tree;
    const cursor = rootNode.hasError ? undefined : rootNode.walk();
    try {
      return cursor && this.copy(cursor, form);
    } finally {
      cursor?.delete();
      tree.delete();
    }
  }

  /** Uses a loop and its own stack, not recursion, so that deeply nested code cannot overflow the call stack. */
  private copy(cursor: TreeCursor, form: PlainText): SyntaxTree {
    const ancestors: SyntaxNode[] = [];
    let parent: SyntaxNode = { ...ABSENT, children: [] };
    let depth = 0;
    for (;;) {
      const type = this.types[cursor.nodeTypeId];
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

let loading: Promise<Grammar> | undefined;

export function loadGrammar(): Promise<Grammar> {
  loading ??= Parser.init().then(async () => {
    const wasm = createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm');
    return new Grammar(await Language.load(wasm));
  });
  return loading;
}
