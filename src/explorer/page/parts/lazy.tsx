import type { ComponentType, JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Alert, Loading } from './notices.js';

/** A component whose code, with its libraries, loads when it is first shown. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): (props: Props) => JSX.Element {
  let Loaded: ComponentType<Props> | undefined;
  return function Lazy(props) {
    const [outcome, setOutcome] = useState<'loaded' | 'failed'>();
    useLayoutEffect(() => {
      load().then(
        (component) => {
          Loaded = component;
          setOutcome('loaded');
        },
        () => setOutcome('failed'),
      );
    }, []);
    if (Loaded) return <Loaded {...props} />;
    return outcome ? <Alert>Part of the page could not be loaded. Reload the page.</Alert> : <Loading />;
  };
}
