schema_version: "1.1"
name: planning-with-files-stays-out
tags: [planning-with-files, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    Which git command lists the files that changed in the last commit?
graders:
  - name: not-loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?planning-with-files"'
    min: 0
    max: 0
