name: dtplan
description: Shows what a pull request does to Snowflake dynamic tables, as annotations and one comment.
branding:
  icon: activity
  color: blue

inputs:
  paths:
    description: The files or folders to analyse, one to a line. The whole repository unless given.
    default: ""
  base:
    description: The revision to compare with. A pull request's base unless given; with neither, `check` runs.
    default: ""
  arguments:
    description: More arguments for dtplan, quoted as in a shell, such as `--var env=prod --strict`.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request up to date.
    default: "true"
  comment-id:
    description: Tells the comments apart when the action runs more than once for a pull request.
    default: default
  sarif:
    description: A file to write the findings to as SARIF.
    default: ""
  binary:
    description: The dtplan to run. Unless given, the action builds its own version once and caches it.
    default: ""
  token:
    description: A token that may write pull requests.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: sources
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        source scripts/environment.sh
        hash=$(find CMakeLists.txt CMakePresets.json environment.yml cmake grammar include rules scripts/antlr \
          scripts/environment.sh src -type f -print0 |
          LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | "${sha256[@]}")
        echo "hash=${hash:0:32}" >>"$GITHUB_OUTPUT"
    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/dtplan
        key: dtplan-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/dev" build
        cp "$GITHUB_ACTION_PATH/build/release/dtplan" "$RUNNER_TEMP/dtplan"
    # Saved now, since a job that fails on a finding would save nothing at its end.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/dtplan
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      run: python3 "$GITHUB_ACTION_PATH/scripts/action.py"
      env:
        INPUT_BINARY: ${{ inputs.binary || format('{0}/dtplan', runner.temp) }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_ID: ${{ inputs.comment-id }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_TOKEN: ${{ inputs.token }}
