# Builds, tests and packages the command line and the desktop app on each system.
name: Systems
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
permissions:
  contents: read
jobs:
  linux:
    runs-on: ubuntu-latest
    # The tarball needs a C library as new as the builder's, so that is to be an old one.
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: ./dev test
      - run: ./dev package
      - uses: actions/upload-artifact@v7
        with:
          name: linux
          path: build/package/lowdim-*-Linux-*.tar.gz

  windows:
    runs-on: windows-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v7
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          update: true
          install: git
          pacboy: gcc:p cmake:p ninja:p python-numpy:p python-pillow:p
      - run: cmake --preset native && cmake --build --preset native
      - run: ctest --preset native
      - run: cpack --config build/native/CPackConfig.cmake -B build/package
      - uses: actions/upload-artifact@v7
        with:
          name: windows
          path: build/package/*.zip

  macos:
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: lowdim
          create-args: cmake=4.4 ninja python numpy pillow
      - shell: bash -el {0}
        run: |
          cmake --preset native && cmake --build --preset native
          # The other tests of the command line cap its memory, or use devices, as only Linux can.
          ctest --preset native --tests-regex '^(unit|cli/(cleaning|interruption|texture|values))$'
          cpack --config build/native/CPackConfig.cmake -B build/package
      - uses: actions/upload-artifact@v7
        with:
          name: macos
          path: build/package/*.tar.gz
