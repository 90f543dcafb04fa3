name: check

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go test ./...
      - if: ${{ !cancelled() }}
        run: make --silent check FLAGS="--format markdown" >>"$GITHUB_STEP_SUMMARY"

  # The paper experiments must give the committed values on another processor too.
  arm64:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make --silent check-paper FLAGS="--format markdown" >>"$GITHUB_STEP_SUMMARY"
