// Results from other tools, and what is fitted to results.
export const STUDY_RECORDS = {};
