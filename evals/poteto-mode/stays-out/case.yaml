schema_version: "1.1"
name: poteto-mode-stays-out
tags: [poteto-mode, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    No, that's wrong, the button in src/cart.html should say "Pay", not "Buy". Why did you change it?
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?poteto-mode"'
    min: 0
    max: 0
