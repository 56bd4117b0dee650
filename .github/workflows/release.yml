# A tag such as v0.1.0 drafts a release with the wheel, the Debian package and the three bundles.
# On Linux it needs the repository variable TORCH_CPU_INDEX: see docs/guide/installing.md.
name: Release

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
  wheel:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip wheel --no-deps --wheel-dir dist .
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: ls dist/marshal_assistant-"${GITHUB_REF_NAME#v}"-*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: release-wheel
          path: dist/*.whl
      # Qt's and the encoder's licences have to be shipped, and neither they, Windows nor macOS have the texts.
      - uses: actions/upload-artifact@v4
        with:
          name: common-licences
          path: |
            /usr/share/common-licenses/*GPL-3
            /usr/share/common-licenses/Apache-2.0

  bundle:
    needs: wheel
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on systems as new as the one that built it, or newer.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      COMMON_LICENCES: ${{ github.workspace }}/build/common-licences
      PIP_EXTRA_INDEX_URL: ${{ vars.TORCH_CPU_INDEX }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: common-licences
          path: build/common-licences
      - run: python -m pip install '.[bundle]' 'torch==2.13.0'
      - if: runner.os == 'Linux'
        run: sudo env "LD_LIBRARY_PATH=$LD_LIBRARY_PATH" "$(command -v python)" packaging/qt_libraries.py xcb wayland
      - run: marshal encoder download
      - run: python packaging/bundle.py
      - if: runner.os == 'Linux'
        env:
          DEBFULLNAME: ${{ github.actor }}
          DEBEMAIL: ${{ github.actor }}@users.noreply.github.com
        run: |
          python packaging/deb.py
          sudo apt-get install --yes ./dist/*.deb
          MARSHAL_DATA="$RUNNER_TEMP" /usr/bin/marshal encoder
          /usr/bin/marshal info resources/marshal_resources/example
          tar --create --zstd --file dist/marshal-linux.tar.zst --directory dist marshal
      - if: runner.os == 'Windows'
        run: |
          choco install nsis --no-progress
          python packaging/installer.py
      - if: runner.os == 'macOS'
        run: ditto -c -k --keepParent dist/Marshal.app dist/marshal-macos.zip
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.os }}
          path: |
            dist/*.deb
            dist/*.tar.zst
            dist/*.zip
            dist/*-setup.exe
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: release-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" ./* --draft --repo "$GITHUB_REPOSITORY" --generate-notes
