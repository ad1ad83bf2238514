#!/usr/bin/env bash
# play.sh SERVER SOURCE...: compiles the C# client of docs/examples/csharp, and runs it against the server.
set -euo pipefail
# shellcheck source=test/tool/csharp/dotnet.sh
source "$(dirname "${BASH_SOURCE[0]}")/dotnet.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
compile_program client "${@:2}"

# The server's only line is its port. It ends when the client leaves, or after a minute of silence.
"$1" | {
  read -r port
  dotnet client.dll "$port"
} | tee out.txt
grep -qx 'Ada is at 1.5 with 2 potions' out.txt
