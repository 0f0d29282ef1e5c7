declare module 'validators:*' {
  const validators: Readonly<Record<string, import('ajv').ValidateFunction>>;
  export default validators;
}

/** A file's text. */
declare module 'text:*' {
  const text: string;
  export default text;
}
