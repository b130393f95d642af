manifest_version: 2
type: DCM_PROJECT
default_target: PROD

targets:
  PROD:
    project_name: ADMIN.PROJECTS.SHOP
    templating_config: PROD
  DEV:
    project_name: ADMIN.PROJECTS.SHOP_DEV
    templating_config: DEV

templating:
  defaults:
    suffix: ""
    sales_lag: 1 day
  configurations:
    PROD:
      sales_lag: 10 minutes
    DEV:
      suffix: _DEV
