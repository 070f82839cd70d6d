#!/usr/bin/env bash
# Builds the C# binding into build/csharp with Mono, and runs its tests and its sample. `./dev csharp` calls it.
#   --generate  first writes Throng/Native.g.cs again
#   --bench     then times a frame of 10,000 agents against the sample's twin in C++
set -euo pipefail
cd "$(dirname "$0")/../.."
here=samples/csharp
out=build/csharp
export LD_LIBRARY_PATH=$PWD/build/release${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

fail() {
  echo "csharp: $*" >&2
  exit 1
}
[[ $* =~ ^(--generate|--bench)?$ ]] || fail "the options are --generate and --bench"

compile() { mcs -langversion:7.2 -unsafe -optimize -warn:4 -warnaserror "-out:$out/$1" "${@:2}"; }

mkdir -p $out
compile Generator.exe $here/Generator/*.cs
mono $out/Generator.exe kernel/include/throng/c/*.h {kernel/authoring,navmesh,navmesh/import}/include/throng/*.h >$out/Native.g.cs
[[ $* != --generate ]] || cp $out/Native.g.cs $here/Throng
diff -u $here/Throng/Native.g.cs $out/Native.g.cs || fail "the C headers have changed: run ./dev csharp --generate"

compile Throng.dll -target:library $here/Throng/*.cs
compile Tests.exe -r:$out/Throng.dll tests/samples/csharp/*.cs
compile Guards.exe -r:$out/Throng.dll $here/Guards/*.cs
mono $out/Tests.exe

# play GUARDS FRAMES: runs the game in both languages, and leaves what they print in $managed and $native.
play() {
  managed=$(mono $out/Guards.exe $here/Guards/guard.xml "$@")
  native=$(build/release/bin/guards_twin $here/Guards/guard.xml "$@")
  [[ $(head -2 <<<"$managed") == "$(head -2 <<<"$native")" ]] || fail "C# gives $managed, but C++ gives $native"
  (($(figure noticed "$managed") > 0)) || fail "no guard noticed the player"
  (($(figure allocated "$managed") == 0)) || fail "the frames made garbage: $managed"
}
figure() { sed -n "s/^$1 //p" <<<"$2"; }

play 400 300
echo "The guards end in state $(figure hash "$managed") in C# and in C++, and no frame makes garbage."
[[ $* == --bench ]] || exit 0

least_managed=999999999 least_native=999999999
for _ in {1..9}; do
  play 10000 600
  least_managed=$(($(figure median_us "$managed") < least_managed ? $(figure median_us "$managed") : least_managed))
  least_native=$(($(figure median_us "$native") < least_native ? $(figure median_us "$native") : least_native))
done
percent=$((100 * least_managed / least_native))
echo "A frame of 10,000 takes $least_managed us from C# and $least_native us from C++: $percent%."
((100 * least_managed <= 115 * least_native)) || fail "that is over 115%"
