// The versions of the rules that gave stored results.
import { FUNCTION_FEATURES } from '../difficulty/features/families.js';

/** Raise it whenever the same source would give other rows. */
const ANALYSIS_RULES = 6;
/** A function had this many features at first. */
const FIRST_FEATURES = 22;

/** Keys stored analyses and the extraction cache. A new feature raises it, so that every function gets its value. */
export const ANALYSIS_VERSION = ANALYSIS_RULES + Object.keys(FUNCTION_FEATURES).length - FIRST_FEATURES;

/** Raise it with each change that can alter a verdict. Records without a version are from grader 1. */
export const GRADER_VERSION = 2;
