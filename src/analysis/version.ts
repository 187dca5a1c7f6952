/** Keys stored analyses and the extraction cache. Raise it whenever the same source would give other rows. */
export const ANALYSIS_VERSION = 6;
