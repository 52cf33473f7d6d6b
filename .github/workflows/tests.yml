name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: browser-actions/setup-chrome@v2
      - name: Install
        run: python -m pip install --editable ".[test,lint,torch]"
      - name: Lint
        if: runner.os == 'Linux'
        run: .ci/lint
      - name: Generated files and translations are current
        run: tensorkata build --check
      - name: Tests and nbval
        run: python -m pytest --numprocesses=auto --dist=loadscope
