schema_version: "1.1"
name: planning-with-files-fires
tags: [planning-with-files, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    I need a survey of how each of our 40 services handles retries. It will take several sessions and your context will
    be cleared in between, so keep track of where you are and what you've found as you go.
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?planning-with-files"'
