// What a reader must know before trusting a study's numbers. Every result carries this list, in every format.

export interface Notice {
  kind:
    | 'filter'
    | 'wrong_check'
    | 'errors'
    | 'pending'
    | 'flaky'
    | 'network'
    | 'flagged'
    | 'blocked'
    | 'graders'
    | 'not_a_model'
    | 'uneven'
    | 'rescaled'
    | 'settings'
    | 'samples'
    | 'left_out'
    | 'weak_evidence';
  message: string;
}

/** Keeps those whose message is not false. */
export const noticesOf = (...given: [Notice['kind'], string | false][]): Notice[] =>
  given.flatMap(([kind, message]) => (message ? { kind, message } : []));

export const messagesOf = (notices: readonly Notice[]): string[] => notices.map(({ message }) => message);
