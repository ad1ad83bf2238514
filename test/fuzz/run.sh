#!/usr/bin/env bash
# run.sh PRESET LENGTH TARGET: runs one built fuzz target, for ./dev fuzz. Prints a summary, or the finding.
# LENGTH, which may be empty, is in seconds for the preset fuzz and in inputs for fuzz-fast.
set -euo pipefail
readonly preset=$1 name=$3
readonly program=build/$preset/test/fuzz/fuzz_$name findings=build/fuzz/findings

corpus=build/fuzz/corpus/$name
case $preset in
  fuzz) options=("-max_total_time=${2:-60}" -timeout=2) ;;
  # The default schedule would take longer than the inputs do.
  fuzz-fast) options=("-runs=${2:-5000000}" -max_total_time=1200 -timeout=2 -entropic=0) ;;
  sanitize)
    corpus=build/fuzz/seeded/$name
    rm -rf "$corpus"
    # A busy machine must not fail this pass, so it only catches a hang.
    options=(-seed=1 -runs=2000 -timeout=20)
    ;;
esac
# The tool reads text, which is longer than a packet.
if [[ $name == tool ]]; then options+=(-max_len=1024); else options+=(-max_len=256); fi
# Whatever its limits, a snapshot receiver allows itself 64 MiB for slots and baselines.
if [[ $name =~ ^(snapshot|client)$ ]]; then options+=(-malloc_limit_mb=64); else options+=(-malloc_limit_mb=16); fi
readonly log=$corpus.log
mkdir -p "$corpus" "$findings"

# ASan holds on to 256 MB of freed memory by default, which would hide what the library uses.
export ASAN_OPTIONS=quarantine_size_mb=16:malloc_context_size=2:${ASAN_OPTIONS:-}
export UBSAN_OPTIONS=print_stacktrace=1:${UBSAN_OPTIONS:-}
if "$program" "--seeds=$corpus" "${options[@]}" -reload=0 -rss_limit_mb=400 \
  -print_final_stats=1 -print_funcs=0 "-artifact_prefix=$findings/$name-" "$corpus" >"$log" 2>&1; then
  awk -v name="$name" '/^Done/ { runs = $2; seconds = $5 } /peak_rss_mb/ { peak = $2 }
    END { printf "%s: %d inputs in %d s, peak %d MB, no finding\n", name, runs, seconds, peak }' "$log"
else
  grep -v '^#[0-9]' "$log" >&2
  echo "$name: to see this again, run $program with the file in $findings" >&2
  exit 1
fi
