- id: codebridge-check
  name: codebridge check
  description: Blocks a commit that breaks code elsewhere in the tree. Files that cannot be checked do not block it.
  entry: codebridge check --allow-gaps
  language: python
  pass_filenames: false
  always_run: true
