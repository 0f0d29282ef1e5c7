schema_version: "1.1"
name: systematic-debugging-stays-out
tags: [systematic-debugging, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    What's the difference between console.debug and console.log in Node?
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?systematic-debugging"'
    min: 0
    max: 0
