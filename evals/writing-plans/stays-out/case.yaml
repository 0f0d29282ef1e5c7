schema_version: "1.1"
name: writing-plans-stays-out
tags: [writing-plans, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    Our pricing page lists a Team plan and a Business plan. Suggest a better name for the second one.
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?writing-plans"'
    min: 0
    max: 0
