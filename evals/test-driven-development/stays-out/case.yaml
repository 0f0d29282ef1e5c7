schema_version: "1.1"
name: test-driven-development-stays-out
tags: [test-driven-development, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    Reword this README sentence so that it's friendlier: "Tests must be run prior to submission."
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?test-driven-development"'
    min: 0
    max: 0
