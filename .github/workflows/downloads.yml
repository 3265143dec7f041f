# Builds the downloads that need no Python, and tries each. It has not yet been run.
name: downloads

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-latest, program: crokicam.exe }
          - { system: macos-latest, program: crokicam }
          - { system: ubuntu-22.04, program: crokicam }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v5
        with:
          python-version: "3.13"
      - run: uv run --group bundle deploy/bundle.py
      - run: uv run python .ci/try_installed.py dist/crokicam/${{ matrix.program }}
      - uses: actions/upload-artifact@v4
        with:
          name: crokicam-${{ matrix.system }}
          path: dist/crokicam-*
