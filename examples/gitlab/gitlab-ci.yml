# Add to .gitlab-ci.yml. DTPLAN_IMAGE is an image of yours with git and dtplan on its PATH.
dtplan:
  image: $DTPLAN_IMAGE
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0 # the merge base must be there
  script:
    - dtplan diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format markdown --fail-on never > dtplan.md
    - dtplan diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --color always
  artifacts:
    when: always
    expose_as: dtplan
    paths: [dtplan.md]
