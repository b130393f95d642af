# Runs on a worker that has dtplan on its PATH, and keeps the state file in /var/lib/dtplan.
id: pipeline-health
namespace: data.monitoring

concurrency:
  limit: 1

tasks:
  - id: audit
    type: io.kestra.plugin.scripts.shell.Commands
    taskRunner:
      type: io.kestra.plugin.core.runner.Process
    env:
      SNOWFLAKE_ACCOUNT: "{{ secret('SNOWFLAKE_ACCOUNT') }}"
      SNOWFLAKE_USER: "{{ secret('SNOWFLAKE_USER') }}"
      SNOWFLAKE_ROLE: DTPLAN_MONITOR
      SNOWFLAKE_WAREHOUSE: "{{ secret('SNOWFLAKE_WAREHOUSE') }}"
      SNOWFLAKE_PRIVATE_KEY_RAW: "{{ secret('SNOWFLAKE_PRIVATE_KEY') }}"
      SLACK_WEBHOOK_URL: "{{ secret('SLACK_WEBHOOK_URL') }}"
    commands:
      # Exit 1 means unhealthy, which Slack has been told. The flow fails only when the audit does.
      - dtplan health --connection default --notify --state /var/lib/dtplan/health-state.json --json-out health.json || [ $? -eq 1 ]
    outputFiles:
      - health.json

triggers:
  - id: hourly
    type: io.kestra.plugin.core.trigger.Schedule
    cron: "7 * * * *"
