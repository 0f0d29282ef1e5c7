// An agent for `agents.implementer` and `agents.reviewer`. It acts out `script.json` in the home folder.
const { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

const home = (name) => join(process.env.HOME, name);
const prompt = readFileSync(0, 'utf8');
const label = prompt.match(/^# Your brief: (.*)/m)?.[1] ?? 'other';
const log = existsSync(home('calls.jsonl')) ? readFileSync(home('calls.jsonl'), 'utf8').trim().split('\n') : [];
const earlier = log.filter((line) => JSON.parse(line).label === label).length;
const { PAWL_AGENT: role, PAWL_AGENT_MODEL: model } = process.env;
appendFileSync(home('calls.jsonl'), `${JSON.stringify({ label, prompt, model, pid: process.pid, at: Date.now() })}\n`);

const acts = JSON.parse(readFileSync(home('script.json'), 'utf8'))[label] ?? [{}];
const { write = {}, say, error, hang, die, after } = acts[earlier] ?? acts.at(-1);
for (const [path, content] of Object.entries(write)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
if (die) process.kill(process.pid, 'SIGKILL');
if (error) {
  console.error(error);
  process.exit(1);
}
const waiting = setInterval(() => {
  if (hang || (after && !readFileSync(home('calls.jsonl'), 'utf8').includes(`"label":"${after}"`))) return;
  clearInterval(waiting);
  console.log(say ?? (role === 'reviewer' ? 'VERDICT: pass' : 'STATUS: DONE'));
}, 5);
