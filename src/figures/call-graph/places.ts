// A call graph in which everything has its place. The explorer's page imports these types.
import type { CallGraph } from '../../study/call-graph/graph.js';
import type { GraphNode, Group, Network } from './network.js';
import type { Box, Circle } from './shapes.js';

export interface Label extends Box {
  text: string;
  kind: 'group' | 'node' | 'marked';
  /** The position of its group or its node. */
  of: number;
}

export interface Layout extends Network {
  width: number;
  /** Without the key. */
  height: number;
  groups: (Group & Circle)[];
  nodes: (GraphNode & Circle)[];
  labels: Label[];
  /** The least space between two discs. */
  gap: number;
  /** A circle's radius is this times the square root of its size. */
  scale: number;
}

/** What the explorer needs to say what is under the pointer. */
export type GraphPlaces = Layout &
  Pick<CallGraph, 'repo' | 'module' | 'size' | 'colour'> & { isRate: boolean };
