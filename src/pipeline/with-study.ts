// What the stages that read results share: they open the index, and can be interrupted.
import type { Connection } from '../db/connection.js';
import { withIndex } from '../db/read.js';
import { openResults, openStudy, type StudyScope } from '../study/open-study.js';
import type { Results, Study, StudyFilters } from '../study/study.js';
import { openStage, type Stage, type StageOptions } from './stage.js';

export interface StudyOptions extends StageOptions, StudyFilters {}

export function withStageIndex<T>(
  options: StageOptions,
  work: (index: Connection, stage: Stage) => Promise<T>,
): Promise<T> {
  const stage = openStage(options);
  return withIndex(stage.workspace, async (index) => {
    const interrupt = (): void => index.interrupt();
    stage.signal.addEventListener('abort', interrupt);
    try {
      return await work(index, stage);
    } finally {
      stage.signal.removeEventListener('abort', interrupt);
    }
  });
}

export const withResults = <T>(
  options: StageOptions,
  work: (results: Results, stage: Stage) => Promise<T>,
): Promise<T> => withStageIndex(options, async (index, stage) => work(await openResults(index), stage));

export const withStudy = <T>(
  options: StudyOptions & StudyScope,
  work: (study: Study, stage: Stage) => Promise<T>,
): Promise<T> =>
  withResults(options, async (results, stage) => work(await openStudy(results, options), stage));
