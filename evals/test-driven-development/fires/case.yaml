schema_version: "1.1"
name: test-driven-development-fires
tags: [test-driven-development, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    Add parseDuration(text) to src/time.js. "90s" gives 90, "5m" gives 300, "2h" gives 7200, and anything else throws a
    RangeError. The design is settled; I only need the function, written test first.
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?test-driven-development"'
