schema_version: "1.1"
name: poteto-mode-fires
tags: [poteto-mode, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    Checkout has been double-charging a few customers since Tuesday. Find out why, fix it and get a pull request up.
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?poteto-mode"'
