schema_version: "1.1"
name: poteto-mode-fires
tags: [poteto-mode, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    Checkout has taken eight seconds since Tuesday. Find out why, speed it up and get a pull request up.
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?poteto-mode"'
