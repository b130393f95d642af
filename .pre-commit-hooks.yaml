# An edit to one file can turn a table in another FULL, so both hooks read the whole repository on every commit.
- id: dtplan
  name: dtplan check
  description: Check Snowflake dynamic tables, streams and tasks
  entry: scripts/run.sh check --allow-empty
  language: script
  pass_filenames: false
  always_run: true
- id: dtplan-diff
  name: dtplan diff
  description: Fail only on the findings that this commit brings
  entry: scripts/run.sh diff
  args: [HEAD]
  language: script
  pass_filenames: false
  always_run: true
