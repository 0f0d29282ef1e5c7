import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Leaves this process free to serve the program's requests. */
export async function runAsync(program, args, { input = '', ...options }) {
  const child = spawn(program, args, options);
  const text = { stdout: '', stderr: '' };
  for (const name of Object.keys(text)) child[name].setEncoding('utf8').on('data', (chunk) => (text[name] += chunk));
  child.stdin.end(input);
  const [exit] = await once(child, 'close');
  return { ...text, exit };
}
