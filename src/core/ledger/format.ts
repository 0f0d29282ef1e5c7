export const FORMAT = 2;

/** A stored line that has been parsed and not yet validated. */
export type Unchecked = { readonly type: string; readonly at: string } & Readonly<Record<string, unknown>>;

/** How one kind of ledger is read and written. */
export interface RecordFormat {
  /** By record type. The build compiles them from a table of schemas. */
  readonly validators?: Readonly<Record<string, (value: unknown) => boolean>>;
  /** Types that no gate depends on. They are marked, so that another installed version may skip one that it does not know. */
  readonly optional?: readonly string[];
  /**
   * Today's records for one of format 1, or undefined where it stands as it is. `earlier` holds those before it,
   * already upgraded.
   */
  readonly upgrade?: (record: Unchecked, earlier: readonly Unchecked[]) => readonly Unchecked[] | undefined;
}

export const joinFormats = (formats: readonly RecordFormat[]): Required<RecordFormat> => ({
  validators: Object.assign({}, ...formats.map(({ validators }) => validators)),
  optional: formats.flatMap(({ optional = [] }) => optional),
  upgrade: (record, earlier) =>
    formats.reduce<readonly Unchecked[]>(
      (records, { upgrade }) => (upgrade ? records.flatMap((each) => upgrade(each, earlier) ?? each) : records),
      [record],
    ),
});

/** The records that a stored line stands for: none if it may be skipped, undefined if it is damaged. */
export function recordsIn(
  line: Unchecked,
  { validators, upgrade }: Required<RecordFormat>,
  earlier: readonly Unchecked[],
): readonly Unchecked[] | undefined {
  if ((line.v !== 1 && line.v !== FORMAT) || typeof line.at !== 'string') return undefined;
  const known = (type: string): boolean => Object.hasOwn(validators, type);
  if (line.optional === true && !known(line.type)) return [];
  const records = (line.v === 1 && upgrade(line, earlier)) || [line];
  return records.every((record) => known(record.type) && validators[record.type]?.(record)) ? records : undefined;
}
