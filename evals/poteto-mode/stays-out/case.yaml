schema_version: "1.1"
name: poteto-mode-stays-out
tags: [poteto-mode, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    What does HTTP 409 mean, and when would I send it rather than 422?
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?poteto-mode"'
    min: 0
    max: 0
