name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # .ci/run installs Debian's packages, as root.
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      # The tests have made the archive and the other two wheels.
      - name: Add the wheel for Python 3.11
        if: github.ref_type == 'tag'
        shell: bash
        run: |
          source scripts/environment.sh
          python -m pip wheel --no-deps --wheel-dir build/packages .
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages
          compression-level: 0
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - name: Check that the tag names the version
        run: ls "webkind-${GITHUB_REF_NAME#v}"-linux-*.tar.gz
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*.whl ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
