schema_version: "1.1"
name: subagent-driven-development-fires
tags: [subagent-driven-development, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    The implementation plan in docs/plans/gift-cards.md is approved. Go ahead and carry it out.
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?subagent-driven-development"'
