// The options and results of the stages, and the interface of an agent.
export type { Agent, AgentTask } from '../agents/interface.js';
export type { StageEvent } from '../core/progress.js';
export type { Table, Value } from '../core/table.js';
export type { Explorer, ServeOptions } from '../explorer/serve.js';
export type { GraphOptions, GraphResult } from '../export/call-graph.js';
export type { ExportOptions, ExportResult } from '../export/export.js';
export type { PlotOptions, PlotResult } from '../figures/plot.js';
export type {
  ImportedFeatures,
  ImportFeaturesOptions,
  ImportFeaturesResult,
} from '../import/features/import-features.js';
export type {
  ImportedProblems,
  ImportProblemsOptions,
  ImportProblemsResult,
} from '../import/problems/import-problems.js';
export type { ImportedFile, ImportResultsOptions } from '../import/results/import-results.js';
export type { AddOptions, AddResult } from '../pipeline/add/add.js';
export type { AnalyzeOptions, AnalyzeResult } from '../pipeline/analyze/analyze.js';
export type { CalibrateOptions, CalibrateResult } from '../pipeline/calibrate/calibrate.js';
export type { CleanOptions, CleanResult } from '../pipeline/clean/clean.js';
export type { CompareOptions, RankOptions } from '../pipeline/compare/compare.js';
export type { CorruptOptions, CorruptResult } from '../pipeline/corrupt/corrupt.js';
export type { Check, DoctorOptions } from '../pipeline/doctor/doctor.js';
export type { EvaluateResult, RunResult, SweepResult } from '../pipeline/eval/evaluate.js';
export type { EvaluateOptions, SweepOptions } from '../pipeline/eval/options.js';
export type { LadderOptions, LadderResult } from '../pipeline/ladder/ladder.js';
export type { LoadOptions, LoadResult } from '../pipeline/load/load.js';
export type { RegradeOptions, RegradeResult } from '../pipeline/regrade/regrade.js';
export type { RemoveOptions, RemoveResult } from '../pipeline/remove/remove.js';
export type { ScreenOptions, ScreenResult } from '../pipeline/screen/screen.js';
export type { SelectOptions, SelectResult } from '../pipeline/select/select.js';
export type { SqlOptions } from '../pipeline/sql/sql.js';
export type { RepoFailure, StageOptions } from '../pipeline/stage.js';
export type { DescribeOptions } from '../pipeline/stats/describe.js';
export type { StatsOptions, StatsResult } from '../pipeline/stats/stats.js';
export type { Status } from '../pipeline/status/status.js';
export type { Transcript, TranscriptOptions } from '../pipeline/transcript/transcript.js';
export type { WorkerOptions } from '../pipeline/worker/worker.js';
export type { ReportOptions, ReportResult } from '../report/report.js';
export type { CompareResult } from '../study/compare.js';
export type { Notice } from '../study/notices.js';
export type { RankResult } from '../study/ranking.js';
