#!/usr/bin/env bash
# run.sh CASES: compiles the C# that the program CASES generates, and runs the checks of both dialects.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=test/tool/csharp/dotnet.sh
source "$here/dotnet.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$1"

for_unity=("$here/UnityStandIn.cs" Request.cs Rich.cs Odd.cs)
compile_program unity -optimize "${for_unity[@]}" "$here/UnityChecks.cs"
dotnet unity.dll

# Without UnityChecks.cs, nobody has written the predicate, which only a writer needs.
compile_library reader_only "${for_unity[@]}"

compile_library beside_game "$here/GameNames.cs" Native.cs Request.cs "$here/UnityStandIn.cs"

compile_library generated Native.cs Random*.cs
compile_program native -r:generated.dll "$here/NativeChecks.cs"
dotnet native.dll
