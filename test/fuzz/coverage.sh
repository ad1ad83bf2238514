#!/usr/bin/env bash
# coverage.sh TARGET...: prints the lines of include/ and src/ that the targets' corpora run, for ./dev fuzz coverage.
set -euo pipefail
readonly folder=build/fuzz-coverage

objects=() profiles=()
for name in "$@"; do
  corpus=build/fuzz/corpus/$name
  mkdir -p "$corpus"
  LLVM_PROFILE_FILE=$folder/$name.profraw "$folder/test/fuzz/fuzz_$name" "--seeds=$corpus" -runs=0 "$corpus" \
    2>"$folder/$name.log" || { cat "$folder/$name.log" >&2 && exit 1; }
  objects+=("-object=$folder/test/fuzz/fuzz_$name") profiles+=("$folder/$name.profraw")
done
llvm-profdata-19 merge -sparse -o "$folder/all.profdata" "${profiles[@]}"

# `llvm-cov report` takes a template's best instantiation. Here a line counts if any instantiation has run it.
llvm-cov-19 export -format=lcov -skip-functions -skip-branches "-instr-profile=$folder/all.profdata" "${objects[@]}" \
  -sources include src >"$folder/lines.lcov"
awk -F '[:,]' -v root="$(pwd -P)/" '
  function count(group) { lines[group]++; run[group] += $3 > 0 }
  $1 == "SF" { file = substr($2, length(root) + 1); sub("/[^/]*$", "", file) }
  $1 == "DA" { count(file); count("total") }
  END { for (group in lines) printf "%-36s %5d of %5d lines  %5.1f%%\n", group, run[group], lines[group],
    100 * run[group] / lines[group] }' "$folder/lines.lcov" | sort
