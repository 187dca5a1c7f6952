import type { Notice } from '../study/notices.js';
import type { ListedFigure } from './figure-list.js';
import type { Finding } from './findings/finding.js';
import type { Html } from './html.js';

/** The part of the report about one set, or about all functions. */
export interface Section {
  /** Null for the section on all functions. */
  set: string | null;
  /** Empty if the section has no attempts. */
  findings: Finding[];
  body: Html;
  figures: ListedFigure[];
  notices: Notice[];
}
