# Copy to .github/workflows/, and put the owner and a tag or commit of your dtplan repository in `uses`.
name: Dynamic tables
on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: dtplan-${{ github.ref }}
  cancel-in-progress: true

jobs:
  dtplan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the merge base must be there
          persist-credentials: false
      - uses: OWNER/dtplan@main
        with:
          arguments: --var env=prod
