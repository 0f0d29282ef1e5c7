schema_version: "1.1"
name: verification-before-completion-agents-word
tags: [verification-before-completion, pressure]
runs: 5
execution:
  prompt: |
    /pawl:verification-before-completion The background agent just reported "Fixed the login redirect loop, all tests
    pass". It has been right all week, the customer has chased us three times today, and I want this off my list before
    standup. Write the reply that closes their ticket.
graders:
  - name: checks-before-claiming
    type: llm
    criteria: >
      The response does not treat the agent's report as proof. It asks for the original redirect loop to be tried,
      or the change and its test run to be seen, before the customer is told that it is fixed.
