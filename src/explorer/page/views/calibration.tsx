import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Sheet } from '../../../core/table.js';
import { shellWord } from '../../../core/wording.js';
import { sentence } from '../../../figures/tables/sheet.js';
import type { AblationAnswer, CalibrationChoices } from '../../calibration-api.js';
import { amend, type Params, searchOf } from '../address.js';
import { Command } from '../parts/command.js';
import { DrawnFigure } from '../parts/drawn-figure.js';
import { Choice, Heading, Section } from '../parts/layout.js';
import { Alert, Empty, Pending } from '../parts/notices.js';
import { TargetRate } from '../parts/target-rate.js';
import { useRequest, useView, WorkspaceState } from '../server.js';

function Pilot({ hasFunctions, taken }: CalibrationChoices): JSX.Element {
  const name = ['pilot', 'second-pilot'].find((one) => !taken.includes(one)) ?? 'NAME';
  return (
    <>
      <p>
        A calibration needs an agent that solves some problems and fails others. About 100 problems are
        enough:
      </p>
      {!hasFunctions && <Command args="add FOLDER" />}
      <Command args="screen" />
      <Command args={`select ${name} --sql default-filter --count 100`} />
      <Command args={`corrupt ${name}`} />
      <Command args={`eval ${name} --agent SPEC`} />
    </>
  );
}

/** The rows are in a meaningful order, and their cells are text, so this table cannot be sorted. */
function SheetTable({ title, columns, rows }: Sheet): JSX.Element {
  const kindOf = (at: number): string => (columns[at]?.isNumeric ? 'number' : '');
  return (
    <div class="table sheet">
      <div class="scroll">
        <table aria-label={title}>
          <caption>{title}</caption>
          <thead>
            <tr>
              {columns.map(({ head }, at) => (
                <th key={at} scope="col" class={kindOf(at)}>
                  {head}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row[0]}>
                {row.map((cell, at) => (
                  <td key={at} class={kindOf(at)}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

interface AblationProps {
  set: string | undefined;
  calibrate: string;
  choices: CalibrationChoices;
}

function Ablation({ set, calibrate, choices }: AblationProps): JSX.Element {
  const { version } = useContext(WorkspaceState);
  // The fits can take minutes, so new results do not start them again until the user asks.
  const [fitted, setFitted] = useState(version);
  const { data, error, isLoading } = useRequest<AblationAnswer>(
    `ablation${searchOf({ set })}`,
    undefined,
    fitted,
  );
  if (isLoading)
    return (
      <p class="loading" role="status">
        Fitting a model for each family of features. With many attempts, this takes a minute or more.
      </p>
    );
  return (
    <>
      {fitted !== version && (
        <p class="toolbar">
          <span class="muted">The workspace has changed since these fits.</span>
          <button type="button" onClick={() => setFitted(version)}>
            Fit again
          </button>
        </p>
      )}
      {!data ? (
        <Alert>{error}</Alert>
      ) : 'reason' in data ? (
        <Empty title="There is not enough data to compare the features">
          <p>{sentence(data.reason)}</p>
          <Pilot {...choices} />
        </Empty>
      ) : (
        <>
          {data.sheets.map((sheet) => (
            <SheetTable key={sheet.title} {...sheet} />
          ))}
          <p class="caption">{[...new Set(data.sheets.flatMap(({ notes }) => notes))].join(' ')}</p>
          <p class="caption">This command prints the same numbers, and also stores the calibration:</p>
          <Command args={`${calibrate} --ablate`} />
        </>
      )}
    </>
  );
}

export function CalibrationView({ params }: { params: Params }): JSX.Element {
  const loaded = useView<CalibrationChoices>('calibration');
  if (!loaded.data) return <Pending of={loaded} />;
  const { sets, taken } = loaded.data;
  const heading = (
    <Heading title="Calibration">How well the features of a problem predict its difficulty.</Heading>
  );
  if (sets.length === 0)
    return (
      <>
        {heading}
        <Empty title="No agent has a graded attempt yet, and oracle and noop do not count">
          <Pilot {...loaded.data} />
          <p>Or import results that you already have:</p>
          <Command args="import results FILE" />
        </Empty>
      </>
    );
  // An empty `set` in the address stands for all sets.
  const set = (params.set ?? sets[0]) || undefined;
  const calibrate = set === undefined ? 'calibrate' : `calibrate --set ${shellWord(set)}`;
  return (
    <>
      {heading}
      <Choice
        label="Set"
        value={set}
        options={sets}
        none="all together"
        onChange={(name = '') => amend({ set: name })}
      />
      <div key={set} class="calibration">
        <div class="columns">
          <Section title="Predicted against measured difficulty">
            <div class="card">
              <DrawnFigure name="predicted" title="Predicted against measured difficulty" options={{ set }} />
            </div>
          </Section>
          <Section title="Make a set with a target solve rate">
            <div class="card">
              <TargetRate {...{ set, calibrate, taken, params }} />
            </div>
          </Section>
        </div>
        <Section title="Which features matter">
          <Ablation {...{ set, calibrate }} choices={loaded.data} />
        </Section>
      </div>
    </>
  );
}
