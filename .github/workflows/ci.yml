name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - name: Offer the runner's Chrome as chromium, and get a bash with mapfile on macOS
        run: |
          mkdir -p "$RUNNER_TEMP/bin"
          browser=google-chrome
          if [[ $RUNNER_OS == macOS ]]; then
            brew install bash
            browser="/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
          fi
          printf '#!/bin/sh\nexec "%s" "$@"\n' "$browser" >"$RUNNER_TEMP/bin/chromium"
          chmod +x "$RUNNER_TEMP/bin/chromium"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - run: .ci/run
