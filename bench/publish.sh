#!/usr/bin/env bash
# Replaces the results in docs/performance.md, and its chart, with the last ones in build/bench. Run from the root.
set -euo pipefail

readonly page=docs/performance.md

if [[ ! -f build/bench/GCC.md || ! -f build/bench/GCC-build-cost.md ]]; then
  echo "there are no results to publish; run CXX=g++ ./dev bench, and then the same with build-cost" >&2
  exit 1
fi

# Keeps each row's bytes and speeds. It leaves out rows that are close to one that stays, and most of the peers.
shorten() {
  awk -F ' [|] ' '
    /^### / { is_left_out = /Growth|Where bitflect loses/ }
    /^[|] Cubes / { is_left_out = 1 }
    is_left_out || /into a vector|growing vector|20 in a list|by name|three times|with a [pc]|odd bit|wide 10%/ { next }
    /[|] floats|three floats|16 variants|16 strings|MQTT|lists of up to/ { next }
    /^[|] effect, / && is_shown[$1 $2]++ { next }
    / optionals, / && !/ 5 optionals, macro/ { next }
    /^[|].* [|] (protobuf|FlatBuffers|cereal) [|]/ && !/^[|] effect, random/ { next }
    /^[|]---[|]---[|]/ { print "|---|---|--:|--:|--:|"; next }
    /^[|] / && NF == 8 { gsub(/ \(missed\)/, ""); print $1 " | " $2 " | " $3 " | " $6 " | " $7 " |"; next }
    { print }'
}

{
  sed '/^<!-- .\/dev bench publish/q' "$page"
  echo
  shorten <build/bench/GCC.md
  cat build/bench/GCC-build-cost.md
} | cat -s >build/bench/page.md
mv build/bench/page.md "$page"
cp build/bench/GCC.svg docs/performance.svg
