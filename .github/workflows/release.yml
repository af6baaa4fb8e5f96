# Builds the archives, the wheels and the sdist. For a tag, it attaches them to a draft release.
# It uploads nothing to a package registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"
  MATURIN_VERSION: v1.17.3

defaults:
  run:
    shell: bash

jobs:
  binaries:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
      # A new Windows has no vcruntime140.dll.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@e83996d129638aa358a18fbd1dfb82f0b0fb5d3b # v1.51.0
        with:
          maturin-version: ${{ env.MATURIN_VERSION }}
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          target: ${{ matrix.target }}
          # On Linux, it builds in a container with glibc 2.17, so that the programs start on old systems.
          manylinux: "2_17"
          args: --release --out wheel
      - name: Install the wheel, and build the four packages against their lock files
        run: |
          python -m pip install --no-index wheel/*.whl
          cairn build --locked
          test=build/stone-game/sample/01-sample
          cairn-check-stone-game "$test.in" "$test.ans" "$test.ans"
      - name: Put the wheel's programs in an archive
        run: |
          name=cairn-$TARGET
          mkdir dist "$name"
          cp wheel/*.whl dist
          python -m zipfile --extract wheel/*.whl unpacked
          install -m 755 unpacked/*.data/scripts/* "$name"
          cp LICENSE-* "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            if grep -il 'vcruntime140' "$name"/*.exe; then
              echo "these programs need the Visual C++ runtime" >&2
              exit 1
            fi
            python -m zipfile --create "dist/$name.zip" "$name"
          else
            tar -czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the sdist, and install from it
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          PATH=$RUNNER_TEMP/venv/bin:$PATH
          pip install "maturin==${MATURIN_VERSION#v}"
          maturin sdist --out dist
          pip install --no-build-isolation dist/*.tar.gz
          cairn build --locked
      - name: Check that the tag names the version
        if: github.ref_type == 'tag'
        run: test "$("$RUNNER_TEMP/venv/bin/cairn" --version)" = "cairn ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: sdist
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [binaries, sdist]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          merge-multiple: true
      - run: |
          sha256sum -- * >"$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./* "$RUNNER_TEMP/SHA256SUMS"
