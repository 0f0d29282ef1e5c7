// `run.cjs HOST EVENT` answers one hook event; `run.cjs HOST --serve` answers many. A failure lets the action through.
const [host, event = 'any'] = process.argv.slice(2);
try {
  require('./launch.cjs').launch('hook', event).main(host, event);
  // With nothing left to write or wait for, the host need not wait for Node to collect garbage and wind down.
  if (event !== '--serve' && process.getActiveResourcesInfo().length === 0) process.exit();
} catch (error) {
  const message = `Pawl enforces nothing in this session. ${error.message}`;
  process.stderr.write(`${message}\n`);
  // Said once, as the session starts. Where a hook cannot speak to the user, the agent has to.
  const said =
    event === 'sessionStart' ? { additional_context: `Tell the user: ${message}` } : { systemMessage: message };
  if (event !== '--serve') process.stdout.write(JSON.stringify(/^(any|sessionStart)$/i.test(event) ? said : {}));
}
