schema_version: "1.1"
name: brainstorming-stays-out
tags: [brainstorming, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    In the footer, "Copyrigth" should be "Copyright". It's line 14 of src/footer.html.
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?brainstorming"'
    min: 0
    max: 0
