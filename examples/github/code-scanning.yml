# Copy to .github/workflows/, and put the owner and a tag or commit of your dtplan repository in `uses`.
name: Dynamic tables in code scanning
on:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  dtplan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: OWNER/dtplan@main
        with:
          arguments: --fail-on never
          sarif: dtplan.sarif
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: dtplan.sarif
          category: dtplan
