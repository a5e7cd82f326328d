# Linux runs every check. Most tests of the image need Linux's tools, so macOS and Windows run
# the tests of what is theirs alone. docs/platforms.md has the details.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
          cache: maven
      - uses: actions/setup-node@v5
        with:
          node-version: "24"
          package-manager-cache: false
      - name: Let the AI clients' tests have a network namespace
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  other:
    name: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: macos, runner: macos-15, command: patchbay }
          - { system: windows, runner: windows-2025, command: patchbay.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      SYSTEM: ${{ matrix.system }}
      COMMAND: ${{ matrix.command }}
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
          cache: maven
      # mvnw is a POSIX script. On Windows it runs in the bash that comes with Git.
      - name: Link the image
        run: ./mvnw -B --no-transfer-progress -Dquick package
      - name: Run the demo
        run: '"mcp-app/target/image/bin/$COMMAND" demo'
      - name: Run this system's tests
        run: |
          ./mvnw -B --no-transfer-progress -P'!checks' --fail-at-end -pl mcp-app -am test \
            "-Dtest=$(paste -s -d, ".github/$SYSTEM-tests")" -Dsurefire.failIfNoSpecifiedTests=false
