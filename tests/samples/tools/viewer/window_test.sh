#!/usr/bin/env bash
# Drives `throng view` with real input events on a display of its own: window_test.sh PATH/TO/throng
set -euo pipefail

if [[ ${2:-} != --on-display ]]; then
  for program in Xvfb xvfb-run xauth xdotool; do
    command -v $program >/dev/null || { echo "skipped: no $program" && exit 77; }
  done
  exec xvfb-run --auto-servernum --server-args='-screen 0 1000x600x24 -noreset' bash "$0" "$1" --on-display
fi

throng=$(realpath "$1")
folder=$(mktemp -d)
cp "$(dirname "$0")"/data/* "$folder"
cd "$folder"
touch status.txt
export SDL_VIDEODRIVER=x11 LIBGL_ALWAYS_SOFTWARE=1
"$throng" view yard.json --paused --status status.txt &
viewer=$!
trap 'kill -KILL $viewer 2>/dev/null || true; rm -rf "$folder"' EXIT

fail() {
  echo "FAILED: $*" >&2
  cat status.txt >&2
  exit 1
}
value() { sed -n "s/^$1 //p" status.txt; }
is() { [[ $(value "$1") =~ ^($2)$ ]]; }
differs() { [[ $(value "$1") != "$2" ]]; }
# await COMMAND...: the limit only ends a run that has already gone wrong.
await() {
  local limit=$((SECONDS + 120))
  until "$@"; do
    kill -0 $viewer 2>/dev/null || fail "the viewer ended before: $*"
    ((SECONDS < limit)) || fail "never came true: $*"
    sleep 0.05
  done
}
click() { xdotool mousemove "$1" "$2" click 1; }
# drag BUTTON X Y X Y
drag() { xdotool mousemove "$2" "$3" mousedown "$1" mousemove "$4" "$5" mouseup "$1"; }

await is tick 0
xdotool windowfocus --sync "$(xdotool search --name '^Throng: ')"
# The middle of the scene's area, which shows the middle of the yard.
middle=(480 278)

echo "select with a box, then with a click"
xdotool keydown shift
drag 1 280 20 680 540
xdotool keyup shift
await is selected 2
read -ra guard <<<"$(value pixel)"
xdotool key Escape
await is agent none
click "${guard[@]}"
await is selected 1
await is agent 0

echo "step"
xdotool key shift+Right Right
await is tick 31
await is running doze
hash=$(value hash)
polygons=$(value polygons)

echo "order"
xdotool key Right 2
click "${middle[@]}"
xdotool key shift+Right shift+Right shift+Right shift+Right
await is tick 152
await is position '-?0\.[0-2] -?0\.[0-2]'
await is running doze

echo "drop an obstacle"
xdotool key 3
click $((middle[0] + 100)) "${middle[1]}"
xdotool key shift+Right
await is obstacles 1
await differs polygons "$polygons"

echo "make a noise"
await is knows 0
xdotool key 4
click "${middle[0]}" $((middle[1] + 40))
xdotool key shift+Right
await is knows 1

echo "rewind"
await is tick 212
xdotool key shift+Left shift+Left shift+Left shift+Left shift+Left shift+Left Left
await is tick 31
await is hash "$hash"
await is obstacles 0
await is polygons "$polygons"

echo "rewind to the start on the timeline"
click 349 577
await is tick 0

# This also lets the timeline see the button go up, which pauses, before the next part plays.
echo "orbit, pan and zoom"
for move in "drag 3 400 200 450 220" "drag 1 400 200 450 220" "xdotool click 4"; do
  eye=$(value eye)
  $move
  await differs eye "$eye"
done

echo "reload, a broken reload, and its mending"
xdotool key space
sed -i 's/doze/nap/; s/3600000/3500000/' yard.xml
await is notice '.*start again.'
await is running nap
sed -i s/Sleep/Slep/ yard.xml
await is error '.*yard\.xml:3.*Slep.*'
await differs tick "$(value tick)"
await is running nap
sed -i 's/Slep name="nap"/Sleep name="rest"/' yard.xml
await is running rest
await is error ''

echo "save a screenshot, and quit"
xdotool key F12
await is notice 'Saved throng-1.png.'
[[ $(head -c 4 throng-1.png | tail -c 3) == PNG ]] || fail "the screenshot is no PNG"
kill -TERM $viewer
wait $viewer || fail "the viewer ended with status $?"
