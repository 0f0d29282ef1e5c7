// `run.cjs HOST EVENT` answers one hook event; `run.cjs HOST --serve` answers many. A failure lets the action through.
const [host, event = 'any'] = process.argv.slice(2);
const serve = event === '--serve';
try {
  require('./launch.cjs').launch('hook', event).main(host, serve);
} catch (error) {
  process.stderr.write(`${error.message}\n`);
  if (!serve) process.stdout.write(JSON.stringify({ systemMessage: error.message }));
}
