name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-22.04
    env:
      PIP_EXTRA_INDEX_URL: ${{ vars.TORCH_CPU_INDEX }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.local/share/marshal
          key: encoder-${{ hashFiles('core/marshal_core/text/encoder.py') }}
      - run: make lint
      - run: sudo .venv/bin/python packaging/qt_libraries.py offscreen
      - run: make test
