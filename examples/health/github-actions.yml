# Copy this to .github/workflows/, and add a step that puts dtplan on the PATH.
name: Pipeline health

on:
  schedule:
    - cron: "7 * * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: pipeline-health

jobs:
  health:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4

      # A cache cannot be overwritten, so each run saves its own and the next restores the newest.
      - uses: actions/cache/restore@v4
        with:
          path: health-state.json
          key: dtplan-health-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: dtplan-health-

      # Exit 1 means unhealthy, which Slack has been told. The job fails only when the audit does.
      - name: Audit
        env:
          SNOWFLAKE_ACCOUNT: ${{ vars.SNOWFLAKE_ACCOUNT }}
          SNOWFLAKE_USER: ${{ vars.SNOWFLAKE_USER }}
          SNOWFLAKE_ROLE: DTPLAN_MONITOR
          SNOWFLAKE_WAREHOUSE: ${{ vars.SNOWFLAKE_WAREHOUSE }}
          SNOWFLAKE_PRIVATE_KEY_RAW: ${{ secrets.SNOWFLAKE_PRIVATE_KEY }}
          SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }}
        run: |
          dtplan health --connection default --notify --state health-state.json --json-out health.json \
            --format markdown >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]

      - uses: actions/cache/save@v4
        if: always()
        with:
          path: health-state.json
          key: dtplan-health-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: health
          path: health.json
