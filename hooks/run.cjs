// `run.cjs HOST` answers one hook event; `run.cjs HOST --serve` answers many. A failure lets the action through.
const [host, serve] = process.argv.slice(2);
try {
  require('./launch.cjs')
    .launch('hook')
    .main(host, serve !== undefined);
} catch (error) {
  process.stderr.write(`${error.message}\n`);
  if (!serve) process.stdout.write(JSON.stringify({ systemMessage: error.message }));
}
