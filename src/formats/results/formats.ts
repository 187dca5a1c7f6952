import { csv } from './csv.js';
import type { ResultFormat } from './format.js';

/** The first that detects a file reads it. */
export const RESULT_FORMATS: ResultFormat[] = [csv];
