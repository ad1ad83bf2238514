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
llvm-profdata-19 merge -j 1 -o "$folder/all.profdata" "${profiles[@]}"
export_as() {
  llvm-cov-19 export -j 1 "$@" -skip-branches -skip-expansions "-instr-profile=$folder/all.profdata" "${objects[@]}" \
    -sources include src
}

# `llvm-cov report` takes a template's best instantiation. Here a line counts if any instantiation has run it.
export_as -format=lcov -skip-functions >"$folder/lines.lcov"

# The build is unoptimised, so a function has counters if any machine code refers to it. One that is constexpr or
# consteval, and has none in any instantiation, runs only in the compiler. This lists those as FILE:FIRST:LAST.
llvm-profdata-19 show --all-functions "$folder/all.profdata" |
  sed -nE 's/^  (.*[:;])?([^ ]+):$/\2/p' >"$folder/compiled.txt"
export_as -format=text | grep -oE '"filenames":\["[^"]*"[^{}]*"regions":\[\[[0-9]+,[0-9]+,[0-9]+' | awk -F '"' '
  function is_constexpr(file, line,    text, count) {
    if (!((file, 1) in source)) while ((getline text <file) > 0) source[file, ++count] = text
    # The declaration reaches back from the body to an empty line, a comment or the end of a statement.
    do if (source[file, line] ~ /(^|[^f] )const(expr|eval) /) return 1
    while (source[file, --line] !~ /^ *(\/\/.*)?$|[;{}]( *\/\/.*)?$/)
    return 0
  }
  NR == FNR { compiled[$0]; next }
  {
    name = $(NF - 3); sub(/.*[:;]/, "", name); split($NF, region, /[^0-9]+/)
    has_code[$4 ":" region[2] ":" region[4]] += name in compiled
  }
  END { for (body in has_code) if (!has_code[body] && split(body, at, ":") && is_constexpr(at[1], at[2])) print body }
' "$folder/compiled.txt" - | sort >"$folder/compiler-only.txt"

printf '%-36s %5s %15s %15s\n' folder run 'of all lines' 'of reachable'
awk -F '[:,]' -v root="$(pwd -P)/" '
  function count(group) {
    lines[group]++; run[group] += $3 > 0; reachable[group] += $3 > 0 || !((path, $2) in excluded)
  }
  NR == FNR { for (line = $2; line <= $3; line++) excluded[$1, line]; next }
  $1 == "SF" { path = $2; file = substr(path, length(root) + 1); sub("/[^/]*$", "", file) }
  $1 == "DA" { count(file); count("total") }
  END { for (group in lines) printf "%-36s %5d %8d %5.1f%% %8d %5.1f%%\n", group, run[group], lines[group],
    100 * run[group] / lines[group], reachable[group], reachable[group] ? 100 * run[group] / reachable[group] : 100 }
' "$folder/compiler-only.txt" "$folder/lines.lcov" | sort
