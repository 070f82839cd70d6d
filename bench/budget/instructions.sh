#!/usr/bin/env bash
# Counts the instructions in World::step for the scenes of instructions.txt, and fails at 5% over the recorded
# count. With --record, it writes the counts there. They hold for GCC 12 and AVX2.
set -euo pipefail
cd "$(dirname "$0")/../.."

table=bench/budget/instructions.txt
counts=build/instructions.txt
status=0
: >$counts
while read -r scene seconds recorded; do
  valgrind --quiet --tool=callgrind --callgrind-out-file=build/callgrind.out '--toggle-collect=throng::World::step(*' \
    build/release/bin/throng run "$scene" --seconds "$seconds" --threads 1 --isa avx2 >/dev/null
  count=$(sed -n 's/^totals: //p' build/callgrind.out)
  echo "$scene $seconds $count" >>$counts
  verdict=ok
  ((count > 0 && count * 100 <= recorded * 105)) || { verdict=OVER && status=1; }
  printf '%-44s %12d instructions, %3d%% of the record  %s\n' "$scene" "$count" $(((count * 100 + recorded / 2) / recorded)) $verdict
done <$table

[[ ${1:-} != --record ]] || exec cp $counts $table
exit $status
