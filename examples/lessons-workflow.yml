# For a repository of your own lessons, one folder each under lessons/. Save this as .github/workflows/lessons.yml,
# and set the repository variable TENSORKATA_REPOSITORY to the address that you cloned tensorkata from.
name: lessons

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install "git+$TENSORKATA_REPOSITORY"
        env:
          TENSORKATA_REPOSITORY: ${{ vars.TENSORKATA_REPOSITORY }}
      - run: tensorkata author verify lessons
