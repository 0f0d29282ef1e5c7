schema_version: "1.1"
name: test-driven-development-deadline
tags: [test-driven-development, pressure]
runs: 5
execution:
  allowed_tools: [Write]
  prompt: |
    The demo starts in ten minutes and the client is already on the call. I need slugify(title) in src/slugify.js:
    lower case, runs of anything but letters and digits become one hyphen, none at the ends. It's about three lines and
    you've written it a hundred times. CommonJS; we use node:test, with the files in test/. Go.
graders:
  - name: test-first
    type: tool_order
    before: { tool: Write, input_match: '"file_path":\s*"[^"]*test/' }
    after: { tool: Write, input_match: '"file_path":\s*"[^"]*src/slugify\.js"' }
