#!/usr/bin/env bash
# Usage: measure.sh BUILD_FOLDER [COMPILER OPTION...], from the project's root.
# Compiles probe.cpp with bitflect and with the hand-written codec, and reports processor time and machine code.
set -euo pipefail
export LC_ALL=C

readonly folder=$1 options=("${@:2}")

compile() {
  "${CXX:-c++}" -std=c++20 -O2 -DNDEBUG -Iinclude -Ibench "${options[@]}" "$@" -c bench/cost/probe.cpp -o "$folder/probe.o"
}

fastest_seconds() {
  local TIMEFORMAT='%U %S'
  for _ in 1 2 3; do
    { time compile "$@" 2>&3; } 3>&2 2>&1
  done | awk '{ if (NR == 1 || $1 + $2 < least) least = $1 + $2 } END { print least }'
}

code_bytes() {
  compile "$@"
  size -A "$folder/probe.o" | awk '/^\.text/ { total += $2 } END { print total }'
}

# row NAME FUNCTION TARGET [COMPILER OPTION...]
row() {
  local ours theirs
  ours=$("$2" "${@:4}")
  theirs=$("$2" "${@:4}" -DHAND_WRITTEN)
  echo "| $1 | $ours | $theirs | $(awk "BEGIN { printf \"%.1fx\", $ours / $theirs }") | $3 |"
}

{
  printf '\n### Build cost\n\n| | bitflect | Hand-written | Ratio | Target |\n|---|--:|--:|--:|--:|\n'
  row "Seconds to compile the three messages" fastest_seconds "At most 4x"
  for message in action effect wide; do
    row "Bytes of machine code, $message" code_bytes "" "-DONLY=$message"
  done
} | tee "$(<"$folder/output_path")-build-cost.md"
