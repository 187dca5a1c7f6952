// Views of imported results and of calibrations.
import type { View } from './view.js';

export const STUDY_VIEWS: View[] = [];
