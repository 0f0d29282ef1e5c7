import { redact } from './redact';

/** A short fingerprint. `crypto` is loaded here, on use, because most hooks never need it. */
export function digest(text: string): string {
  const { createHash }: typeof import('node:crypto') = require('node:crypto');
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** Tells one message or command from another. A short one stands for itself, which spares a hook loading `crypto`. */
export const fingerprint = (text: string): string => (text.length <= 160 ? redact(text) : digest(text));
