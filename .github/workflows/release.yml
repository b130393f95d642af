# Pushing a tag such as v0.2.0 builds, tests and packages dtplan on each platform, then makes a release of the packages.
# Started by hand on a branch, it does the same but releases nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./dev build
      - name: Check that the tag is the program's version
        if: github.ref_type == 'tag'
        run: diff <(build/release/dtplan --version) - <<<"dtplan ${GITHUB_REF_NAME#v}"
      # The other two runners come with Chrome.
      - name: Install Chromium
        if: matrix.runner == 'ubuntu-24.04-arm'
        run: |
          ./dev run npm --prefix tests ci --ignore-scripts
          ./dev run tests/node_modules/.bin/playwright-core install --with-deps chromium
          path=$(./dev run node -p 'require("./tests/node_modules/playwright-core").chromium.executablePath()')
          echo "CHROMIUM=$path" >>"$GITHUB_ENV"
      - run: ./dev test
      - run: ./dev package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/dtplan*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: made
      # Each platform made the same .vsix, so one copy replaces the others.
      - name: Attach the packages to a release
        run: |
          mkdir dist
          for folder in made/*; do cp "$folder"/* dist; done
          cd dist
          sha256sum dtplan* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
