// What a format of export must do. To add one, write its file and list it in export.ts.
import type { Stage } from '../pipeline/stage.js';

export interface ExportRequest {
  stage: Stage;
  set: string;
  /** As the user gave it. */
  out: string;
  /** Empty for all of the set's runs. */
  runs: string[];
}

export interface Exported {
  /** The files and folders that were written. */
  paths: string[];
  problems: number;
  /** For a format of results. */
  attempts?: number;
  notes: string[];
}

export type Exporter = (request: ExportRequest) => Promise<Exported>;

/** A format holds problems, results, or either. */
export interface ExportFormat {
  problems?: () => Promise<Exporter>;
  results?: () => Promise<Exporter>;
}
