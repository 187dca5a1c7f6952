import { breakpointResults } from './breakpoint.js';
import { csv } from './csv.js';
import type { ResultFormat } from './format.js';
import { harbor } from './harbor.js';
import { inspect } from './inspect.js';
import { miniSweAgent } from './mini-swe-agent.js';
import { pyIrt } from './py-irt.js';
import { recordTable } from './record-table.js';
import { samples } from './samples.js';
import { sweBench } from './swe-bench.js';
import { sweSmith } from './swe-smith.js';
import { tokenjam } from './tokenjam.js';

/** A file is read by the first format that detects it. The generic table formats come last. */
export const RESULT_FORMATS: ResultFormat[] = [
  inspect,
  harbor,
  miniSweAgent,
  sweSmith,
  breakpointResults,
  samples,
  tokenjam,
  pyIrt,
  sweBench,
  recordTable,
  csv,
];
