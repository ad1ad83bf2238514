#!/usr/bin/env bash
# run.sh CASES: compiles the C# that the program CASES generates, against a stand-in for Unity, and runs Checks.cs.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if ! command -v mcs >/dev/null || ! command -v mono >/dev/null; then
  echo "skipped: it needs mcs and mono (on Debian: mono-mcs)"
  exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$1"
sources=(-langversion:7.2 "$here/UnityStandIn.cs" Request.cs Rich.cs Odd.cs)
mcs -warnaserror -checked -out:checks.exe "${sources[@]}" "$here/Checks.cs"
mono checks.exe

# Without Checks.cs, nobody has written the predicate.
if mcs -target:library "${sources[@]}" >missing.txt 2>&1; then
  echo "a predicate that is not written must be a compile error"
  exit 1
fi
grep ShouldSendOdd missing.txt
