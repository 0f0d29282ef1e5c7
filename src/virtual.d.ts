declare module 'validators:*' {
  const validators: Readonly<Record<string, import('ajv').ValidateFunction>>;
  export default validators;
}

declare module 'each:*' {
  const exported: readonly never[];
  export default exported;
}
