// The interface of an export format. To add a format, write its file and list it in export.ts.
import type { Stage } from '../pipeline/stage.js';

export interface ExportRequest {
  stage: Stage;
  set: string;
  /** The output path, exactly as the user gave it. */
  out: string;
  /** The runs to export. An empty list means all of the set's runs. */
  runs: string[];
}

export interface Exported {
  /** The files and folders that were written. */
  paths: string[];
  problems: number;
  /** Present only when results were exported. */
  attempts?: number;
  /** For a bundle: the hash that stands for all of its files. */
  content_hash?: string;
  notes: string[];
}

export type Exporter = (request: ExportRequest) => Promise<Exported>;

/** A format can export problems, results, or both. */
export interface ExportFormat {
  problems?: () => Promise<Exporter>;
  results?: () => Promise<Exporter>;
}
