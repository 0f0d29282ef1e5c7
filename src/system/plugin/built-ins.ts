// Loading one of these takes up to a tenth of a Node start, and most hooks and commands need none of them.
export const childProcess = (): typeof import('node:child_process') => require('node:child_process');
export const crypto = (): typeof import('node:crypto') => require('node:crypto');
export const os = (): typeof import('node:os') => require('node:os');
