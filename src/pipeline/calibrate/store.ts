import { canonicalJson, compareText } from '../../core/hash.js';
import { listedRecordId } from '../../schema/ids.js';
import type { RecordBody, Stored } from '../../schema/subjects.js';
import { withLock } from '../../store/lock.js';
import { listRecords, publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';

type CalibrationFit = Omit<RecordBody<'calibration'>, 'revision' | 'created_at'>;

/** The current one comes first. */
export const calibrationsOf = (workspace: Workspace): Stored<'calibration'>[] =>
  listRecords(workspace, 'calibration').sort((a, b) => b.revision - a.revision || compareText(a.id, b.id));

/** Makes a fit the current one. The same fit again stores nothing. */
export function storeCalibration(
  workspace: Workspace,
  fitted: CalibrationFit,
): Promise<Stored<'calibration'>> {
  return withLock(workspace, 'calibration', () => {
    const [current] = calibrationsOf(workspace);
    if (current && canonicalJson(current) === canonicalJson({ ...current, ...fitted })) return current;
    const revision = (current?.revision ?? 0) + 1;
    const id = listedRecordId('calibration', { ...fitted, revision });
    return publish(workspace, 'calibration', id, {
      ...fitted,
      revision,
      created_at: new Date().toISOString(),
    });
  });
}
