import { createHash } from 'node:crypto';
import { redact } from './redact';

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** Tells one message or command from another. A short one stands for itself, which spares a hook loading `crypto`. */
export const fingerprint = (text: string): string => (text.length <= 160 ? redact(text) : digest(text));
