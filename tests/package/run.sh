#!/usr/bin/env bash
# Uses Throng as another project would, from a fresh folder outside the checkout. Usage: run.sh CASE BUILD_DIR
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
checkout=$here/../..
build=$2
tarballs=$build/tests/package/tarballs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Unpacks the tarball into $prefix, where it has never been installed.
unpack() {
  prefix=$work/$1
  mkdir "$prefix"
  tar -xzf "$tarballs"/throng-*.tar.gz -C "$prefix" --strip-components=1
}

# configure PROJECT [OPTIONS]: copies one of the projects beside this script, and configures it in ./out.
configure() {
  rm -rf project out
  cp -R "$here/$1" project
  cp "$checkout"/samples/hello/hello.{c,cpp} project
  cmake -S project -B out -DCMAKE_PREFIX_PATH="${prefix:-}" --no-warn-unused-cli "${@:2}"
}

without() { printf -- '-DCMAKE_DISABLE_FIND_PACKAGE_%s=ON\n' "$@"; }

# Each way of building hello must give what this build's own gives.
expect_hello() {
  local wanted got
  wanted=$("$build/bin/hello")
  got=$("$1")
  [[ $got == "20 agents arrived"* && $got == "$wanted" ]] || fail "$1 said '$got', not '$wanted'"
}

# expect_refusal WORDS COMMAND...
expect_refusal() {
  if "${@:2}" >log 2>&1; then fail "it should have said: $1"; fi
  tr -s ' \n' ' ' <log | grep -F "$1" >/dev/null || fail "it did not say '$1': $(cat log)"
}

case_pack() {
  rm -rf "$tarballs"
  cpack --config "$build/CPackConfig.cmake" -B "$tarballs"
  unpack throng
  if grep -rlF -e "$build" -e "$(cd "$checkout" && pwd)/" -e xsimd --include='*.cmake' --include='*.pc' "$prefix"; then
    fail "these name the build machine's folders, or xsimd"
  fi
  "$prefix/bin/throng" --version
}

# shellcheck disable=SC2046  # `without` gives one option a line.
case_find_package() {
  unpack "with space"
  configure find_package $(without xsimd TBB TinyGLTF)
  cmake --build out
  expect_hello out/hello

  reconfigure() { cmake out -DREQUEST="$1" "${@:2}"; }
  expect_refusal "throng::tbb needs TBB" reconfigure "COMPONENTS;tbb"
  expect_refusal "there is no component physics" reconfigure "COMPONENTS;physics"
  expect_refusal "requested version" reconfigure 99
  reconfigure "COMPONENTS;throng;OPTIONAL_COMPONENTS;tbb"
  expect_refusal "throng::authoring needs pugixml" reconfigure "" $(without pugixml)
}

case_c_only() {
  unpack throng
  configure c_only
  cmake --build out
  expect_hello out/hello
}

case_kernel_only() {
  unpack throng
  configure kernel_only
  if grep -iE 'recast|pugixml|tbb|xsimd' out/CMakeCache.txt; then fail "the kernel looked for these"; fi
  cmake --build out
}

# A shipped game. The loader lists every library that it links, however indirectly.
case_runtime_only() {
  unpack throng
  configure runtime_only
  if grep -iE 'recast|pugixml|tbb|xsimd' out/CMakeCache.txt; then fail "the runtime looked for these"; fi
  cmake --build out
  expect_hello out/hello
  expect_hello out/hello_shared
  if ldd out/hello | grep -iE 'recast|detour'; then fail "the runtime links these"; fi
}

# No download can be tested, so folders that define the same targets stand in for the three projects.
case_fetch_dependencies() {
  mkdir xsimd pugixml recastnavigation
  echo 'add_library(xsimd INTERFACE)
    target_compile_definitions(xsimd INTERFACE FETCHED_xsimd)' >xsimd/CMakeLists.txt
  echo 'add_library(pugixml INTERFACE)
    add_library(pugixml::pugixml ALIAS pugixml)
    target_compile_definitions(pugixml INTERFACE FETCHED_pugixml)' >pugixml/CMakeLists.txt
  echo 'add_library(Recast INTERFACE)
    add_library(Detour INTERFACE)
    target_compile_definitions(Detour INTERFACE FETCHED_recastnavigation)' >recastnavigation/CMakeLists.txt
  local name options=(-DTHRONG_FETCH_DEPENDENCIES=ON -DFETCHCONTENT_FULLY_DISCONNECTED=ON)
  for name in xsimd pugixml recastnavigation; do options+=("-DFETCHCONTENT_SOURCE_DIR_${name^^}=$work/$name"); done
  configure own_recast -DCHECKOUT="$checkout" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${options[@]}"
  for name in xsimd pugixml recastnavigation; do
    grep -q "FETCHED_$name" out/compile_commands.json || fail "the build does not use the fetched $name"
  done
}

case_pkg_config() {
  unpack throng
  PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name throng.pc)")${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
  export PKG_CONFIG_PATH
  local flags file module
  read -ra flags < <(pkg-config --cflags --libs throng)
  [[ ${flags[*]} != *-ltbb* ]] || fail "throng links oneTBB"
  "$CC" -std=c99 -pedantic-errors -Wall -Wextra -Werror "$checkout/samples/hello/hello.c" "${flags[@]}" -o hello
  expect_hello ./hello

  # Every object of every library must find all that it calls, in a shared library too.
  for file in "${PKG_CONFIG_PATH%%:*}"/throng-*.pc; do
    module=$(basename "$file" .pc)
    read -ra flags < <(pkg-config --libs "$module")
    "$CC" -shared -Wl,--no-undefined,--whole-archive "-l${module//-/_}" -Wl,--no-whole-archive "${flags[@]}" -o all.so
  done
}

case_embed() {
  unpack throng
  configure ../../samples/embed
  cmake --build out
  out/embed 1 | tee one
  out/embed 3 >three
  cmp one three
  grep -Eq 'noticed the player [1-9][0-9]* times and tagged [1-9]' one || fail "nobody was caught"
  grep -q '^walls blocked [1-9]' one || fail "the host's rays did nothing"
  grep -q '^0 allocations' one || fail "a frame allocated"
  grep -q '^0 bytes still' one || fail "memory leaked"
}

# shellcheck disable=SC2046
case_fetch_content() {
  # A repository of the files as they are now, whatever state the checkout's own is in.
  (
    unset $(git rev-parse --local-env-vars)
    export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
    git init -q --bare -b main throng.git
    export GIT_DIR=$work/throng.git GIT_WORK_TREE=$checkout
    cd "$checkout"
    git add CMakeLists.txt bench cmake docs kernel navmesh samples tests
    git -c user.name=test -c user.email=test@example.invalid commit -qm "The working tree"
  )
  # The host's flags must not reach into the library's arithmetic, but its ban on exceptions holds.
  configure fetch_content -DURL="file://$work/throng.git" -DCMAKE_CXX_FLAGS="-ffast-math -fno-exceptions" \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON $(without GTest benchmark CLI11 nlohmann_json TBB TinyGLTF)
  if grep -E '"file".*throng-src/(tests|samples|bench)/' out/compile_commands.json; then fail "these came along"; fi
  if grep -E '"command".*project/hello[.]cpp' out/compile_commands.json | sed 's/ -fno-exceptions//' |
    grep -E -e ' -(W|m|fno-|ffp|D)' -e '-src/[a-z]*/src'; then
    fail "flags leaked to the host"
  fi
  if grep -e ' -fexceptions' out/compile_commands.json; then fail "these have exceptions"; fi
  cmake --build out --target hello --parallel 2
  expect_hello out/hello
  cmake --install out --prefix installed
  [[ ! -e installed ]] || fail "it added to the host's installation"
}

# Mocks of the other two ways to have Recast, over a copy of its headers and links to its libraries.
case_own_recast() {
  cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
  mkdir -p recast/include recast/lib/cmake
  cp "$(cached Recast_INCLUDE_DIR)"/{Recast,Detour}*.h recast/include
  for part in Recast Detour; do ln -s "$(cached "Recast_${part}_LIBRARY")" "recast/lib/lib$part.so"; done
  cp -R "$here/own_recast/recastnavigation" recast/lib/cmake
  unpack throng

  for way in package targets; do
    configure own_recast -DWAY=$way -DRECAST="$work/recast" -DCHECKOUT="$checkout" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    grep -E '"command".*to_detour' out/compile_commands.json | grep -F "$work/recast/include" |
      grep -F "MOCK_$way" >/dev/null || fail "a build from source did not use the $way"
    grep -qe ' -fexceptions' out/compile_commands.json || fail "nothing can catch a failure of the heap"
    cmake out -DTHRONG_EXCEPTIONS=OFF
    if grep -e ' -fexceptions' out/compile_commands.json; then fail "these have exceptions"; fi

    cmake out -DCHECKOUT=
    cmake --build out --verbose >log
    grep -qF recast/lib/libDetour.so log || fail "the installed package did not use the $way"
    expect_hello out/hello
  done
}

"case_$1"
