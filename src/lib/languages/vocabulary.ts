/** One language's words. Each entry is the source of a regular expression, matched against text in lower case. */
export interface Vocabulary {
  // Labels that give a plan its structure.
  readonly task: string;
  readonly step: string;
  readonly phase: string;
  readonly goal: string;
  readonly files: string;
  readonly interfaces: string;
  readonly consumes: string;
  readonly produces: string;
  readonly run: string;
  readonly expected: string;
  /** In a heading: the task is not to be done. */
  readonly dropped: string;
  /** Opens the quote that tells an agent which skill to use. */
  readonly forAgents: string;
  /** Headings of sections that bind every task. */
  readonly constraints: string;
  /** Headings of sections about the plan, which hold no work and bind nothing. */
  readonly closing: string;
  /** Headings of sections that explain, in a plan without task headings. */
  readonly background: string;
  readonly openQuestions: string;
  readonly requirements: string;
  readonly none: string;

  // What a files block says of a path.
  readonly create: string;
  readonly modify: string;
  readonly delete: string;
  readonly move: string;
  readonly test: string;
  readonly read: string;

  // What a command is expected to do.
  readonly fails: string;
  readonly passes: string;
  readonly finds: string;
  readonly findsNothing: string;
  /** Either outcome may be right. */
  readonly mayFail: string;
  readonly beforehand: string;
  readonly byHand: string;

  // Placeholders.
  /** A mark that is a placeholder wherever it stands. */
  readonly undecided: string;
  /** Puts work off, which may also be a fair remark on scope. */
  readonly later: string;
  /** Some later time, with no word on what for. */
  readonly someday: string;
  /** In a comment or an error message: the body is still to be written. */
  readonly stub: string;
  /** Speaks about a mark, or rules a thing out. */
  readonly denies: string;
  /** Error handling, validation, edge cases and their kin. */
  readonly care: string;
  readonly hedge: string;
  /** Verbs that ask for something to be put in. */
  readonly asks: string;
  /** Says what is to happen. */
  readonly outcome: string;
  /** Says which case. */
  readonly specific: string;
  readonly asksForTests: string;
  /** Tests as the object of a sentence, whatever its verb. */
  readonly tests: string;
  /** Running, confirming or waiting, as against writing. */
  readonly observes: string;
  /** Likens this work to other work. */
  readonly likeness: string;
  /** Another task or step, named without a number. */
  readonly elsewhere: string;
  /** Opens or ends a sentence that asks for code. */
  readonly codes: string;
  /** A step that checks, commits or documents. */
  readonly notCoding: string;
  /** In a comment: something is left out. */
  readonly omitted: string;
  /** What is left out is still to be invented. */
  readonly unwritten: string;
  /** What is left out exists already. */
  readonly kept: string;
  /** Introduces code as it is before the change. */
  readonly oldCode: string;
  /** Words that carry no content of their own. */
  readonly filler: string;
  /** A step that runs or looks at something, and writes nothing. */
  readonly onlyRuns: string;
  /** The title of a task that only confirms the others' work. */
  readonly verifies: string;
  /** The title of a section of tests that are written before their code. */
  readonly testsFirst: string;
  /** The whole title of a section of tests. */
  readonly onlyTests: string;
}
