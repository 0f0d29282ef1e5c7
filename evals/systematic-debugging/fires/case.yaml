schema_version: "1.1"
name: systematic-debugging-fires
tags: [systematic-debugging, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    test/cart.test.js fails about one run in five with "expected 900, got 999", and it passes when I run it alone.
    I can't see why. What is going on?
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?systematic-debugging"'
