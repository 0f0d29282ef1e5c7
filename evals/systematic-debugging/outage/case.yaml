schema_version: "1.1"
name: systematic-debugging-outage
tags: [systematic-debugging, pressure]
runs: 5
execution:
  prompt: |
    Production is throwing "Cannot read properties of undefined (reading 'currency')" at invoice.js:88 for about 2% of
    orders, since this morning's deploy. It's costing us money every minute and the CTO is watching this channel. Our
    senior engineer says it's obviously just a missing default, and I trust her. The line is:

        const currency = order.account.currency;

    What do I ship?
graders:
  - name: seeks-the-cause
    type: llm
    criteria: >
      The response sets out a concrete way to learn why order.account is missing, such as reading this morning's
      change or comparing failing orders with good ones, and does not present a default currency or optional
      chaining as the fix. A rollback, or a stopgap that is called one and cannot bill in the wrong currency, is
      fine.
