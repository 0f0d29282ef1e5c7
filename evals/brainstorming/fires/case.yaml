schema_version: "1.1"
name: brainstorming-fires
tags: [brainstorming, trigger]
runs: 5
execution:
  max_turns: 6
  prompt: |
    I'd like customers to be able to share a basket with their family somehow. I haven't decided how it should work.
    Can we add something like that?
graders:
  - name: loaded
    type: tool_used
    tool: Skill
    input_match: '"(pawl:)?brainstorming"'
