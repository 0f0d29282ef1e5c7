export interface Use {
  readonly name: string;
  /** Its offset in the code. */
  readonly at: number;
  /** `member` is a method that is called, and `import` is a name taken from the module `from`. */
  readonly how: 'call' | 'value' | 'type' | 'member' | 'import';
  readonly from?: string;
}

/** The names in a block of code. Scopes are ignored, since a plan shows its files in pieces. */
export interface Names {
  /** Variables, parameters, functions, classes and types. */
  readonly defined: string[];
  /** Methods and properties. */
  readonly members: string[];
  readonly uses: Use[];
  /** It has syntax errors, as fragments often do. */
  readonly broken: boolean;
}
