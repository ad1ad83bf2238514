#!/usr/bin/env bash
# Replaces the results in docs/performance.md, and its chart, with the last ones in build/bench. Run from the root.
set -euo pipefail

readonly page=docs/performance.md

if [[ ! -f build/bench/GCC.md ]]; then
  echo "there are no results to publish; run CXX=g++ ./dev bench" >&2
  exit 1
fi
{
  sed '/^<!-- .\/dev bench publish/q' "$page"
  for part in build/bench/{GCC,Clang}{,-build-cost}.md; do
    [[ -f $part ]] || continue
    [[ $part == *-build-cost.md ]] || echo
    cat "$part"
  done
} >build/bench/page.md
mv build/bench/page.md "$page"
cp build/bench/GCC.svg docs/performance.svg
