name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu, since a bundle needs a glibc at least as new as its builder's.
          - { os: ubuntu-22.04, python: .venv/bin/python }
          - { os: windows-latest, python: .venv\Scripts\python.exe }
          - { os: macos-latest, python: .venv/bin/python }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # pip installs from this clone
      - uses: actions/setup-python@v5
        with:
          # The last is the default; the install checks use both.
          python-version: |
            3.13
            3.11

      - name: Test, lint, build and check
        if: runner.os == 'Linux'
        run: bash .ci/run

      - name: Test on the lowest releases
        if: runner.os == 'Linux'
        run: make test-oldest

      - name: Set up
        if: runner.os != 'Linux'
        run: python resources/packaging/prepare.py dev
      - name: Test
        if: runner.os != 'Linux'
        run: ${{ matrix.python }} -m pytest -n 2
      - name: Build
        if: runner.os != 'Linux'
        run: python resources/packaging/bundle.py
      - name: Check the bundle
        if: runner.os != 'Linux'
        run: ${{ matrix.python }} -m pytest tests/packaging/check_bundle.py

      - uses: actions/upload-artifact@v4
        with:
          name: blr-explorer-${{ runner.os }}
          path: dist/blr-explorer-*
          if-no-files-found: error
          compression-level: 0
