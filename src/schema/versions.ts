// The versions of the rules that gave stored results.
import { FUNCTION_FEATURES } from '../difficulty/features/families.js';

/** Increase this whenever the analysis of the same source would give different rows. */
const ANALYSIS_RULES = 6;
/** The number of features that a function had when `ANALYSIS_VERSION` equalled `ANALYSIS_RULES`. Never change it. */
const FIRST_FEATURES = 22;

/**
 * Part of the key of stored analyses and of the extraction cache. Adding a feature increases it, so every function is
 * analysed again and gets a value for that feature.
 */
export const ANALYSIS_VERSION = ANALYSIS_RULES + Object.keys(FUNCTION_FEATURES).length - FIRST_FEATURES;

/** Increase this with each change that can alter a verdict. Records without a version are from grader 1. */
export const GRADER_VERSION = 2;
