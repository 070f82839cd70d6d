# The compilers that .ci/run cannot reach. Untried: actionlint accepts it, but it has never run.
name: Platforms

on: [push, pull_request]

permissions:
  contents: read

jobs:
  libraries:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: MSVC, os: windows-2022, options: ""}
          - {name: clang-cl, os: windows-2022, options: -T ClangCL}
          - {name: macOS, os: macos-latest, options: ""}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with: {repository: google/googletest, ref: v1.15.2, path: build/googletest}
      - name: Configure
        run: >
          cmake -B build/platform ${{ matrix.options }} -DTHRONG_FETCH_DEPENDENCIES=ON
          -DTHRONG_GTEST_SOURCES="${{ github.workspace }}/build/googletest" -Dgtest_force_shared_crt=ON
          -DTHRONG_IMPORT=OFF -DTHRONG_TBB=OFF -DTHRONG_EVOLUTION=OFF -DTHRONG_SAMPLES=OFF
          -DTHRONG_BENCHMARKS=OFF -DTHRONG_INSTALL=OFF
      - name: Build
        run: cmake --build build/platform --config Release --parallel 3
      - name: Test
        run: ctest --test-dir build/platform --build-config Release --output-on-failure --parallel 3
