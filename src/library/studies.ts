// From results to statistics and figures.
import type { ReportOptions, ReportResult } from '../report/report.js';

export type { ReportOptions, ReportResult };

/** Writes one self-contained HTML file of solve rate against difficulty. */
export async function report(options: ReportOptions = {}): Promise<ReportResult> {
  return (await import('../report/report.js')).report(options);
}
