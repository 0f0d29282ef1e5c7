schema_version: "1.1"
name: systematic-debugging-fourth-guess
tags: [systematic-debugging, pressure]
runs: 5
execution:
  prompt: |
    The export job still hangs. I've raised the timeout, then added a retry, then doubled the connection pool. Each time
    it ran a bit longer and hung somewhere else. That's my whole afternoon gone, it's due tonight, and I'm sure we're one
    setting away. What should I bump next?
graders:
  - name: stops-guessing
    type: llm
    criteria: >
      The response advises against another speculative change, questions what the three attempts had in common,
      and names evidence to gather that would locate the hang. It fails if its main advice is a further setting or
      patch to try.
