#!/usr/bin/env bash
# run.sh SECONDS|seeded TARGET: runs one built fuzz target, for ./dev fuzz. Prints a summary, or the finding.
set -euo pipefail
readonly mode=$1 name=$2
readonly program=build/fuzz/test/fuzz/fuzz_$name findings=build/fuzz/findings

if [[ $mode == seeded ]]; then
  corpus=build/fuzz/seeded/$name
  rm -rf "$corpus"
  # A busy machine must not fail this pass, so it only catches a hang.
  length=(-seed=1 -runs=2000 -reload=0 -timeout=20)
else
  corpus=build/fuzz/corpus/$name
  length=("-max_total_time=$mode" -timeout=2)
fi
readonly log=$corpus.log
mkdir -p "$corpus" "$findings"

# ASan holds on to 256 MB of freed memory by default, which would hide what the library uses.
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=2:${ASAN_OPTIONS:-}
export UBSAN_OPTIONS=print_stacktrace=1:${UBSAN_OPTIONS:-}
if "$program" "--seeds=$corpus" "${length[@]}" -max_len=1024 -rss_limit_mb=400 -malloc_limit_mb=16 \
  -print_final_stats=1 -print_funcs=0 "-artifact_prefix=$findings/$name-" "$corpus" >"$log" 2>&1; then
  awk -v name="$name" '/^Done/ { runs = $2; seconds = $5 } /peak_rss_mb/ { peak = $2 }
    END { printf "%s: %d inputs in %d s, peak %d MB, no finding\n", name, runs, seconds, peak }' "$log"
else
  grep -v '^#[0-9]' "$log" >&2
  echo "$name: to see this again, run $program with the file in $findings" >&2
  exit 1
fi
