schema_version: "1.1"
name: writing-plans-fires
tags: [writing-plans, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    We've agreed the design for gift cards: a gift_cards table, an endpoint to issue one, redemption at checkout with
    partial balances, and a nightly job that expires them after a year. Break it into tasks that someone else can
    implement next week. No code changes today.
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?writing-plans"'
