/** A short fingerprint. `crypto` is loaded here, on use, because most hooks never need it. */
export function digest(text: string): string {
  const { createHash }: typeof import('node:crypto') = require('node:crypto');
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
