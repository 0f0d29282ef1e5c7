schema_version: "1.1"
name: subagent-driven-development-stays-out
tags: [subagent-driven-development, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    How long should an implementation plan be, roughly, for a two-day feature? Just your rule of thumb.
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?subagent-driven-development"'
    min: 0
    max: 0
