declare module 'validators:*' {
  const validators: Readonly<Record<string, import('ajv').ValidateFunction>>;
  export default validators;
}
