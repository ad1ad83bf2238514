#!/usr/bin/env bash
# run.sh BUILD PACKAGE: tests the clients in C, C# and TypeScript outside the checkout, against the installed BUILD and the
# npm PACKAGE, beside which the package's own tools must be installed.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
readonly build=$1 package=$2 tools=${2%/*}
# shellcheck source=test/tool/csharp/dotnet.sh
source "$here/../tool/csharp/dotnet.sh"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "line $LINENO failed"' ERR
cd "$work"
cmake --install "$build" --prefix prefix >/dev/null
library=$(dirname "$(find "$work/prefix" -name libbitflect_client.so)")
export PATH=$work/prefix/bin:$tools/node_modules/.bin:$PATH LD_LIBRARY_PATH=$library
"$build/test/client_cases"
schemas=(--schema world.json messages.json hideout.json)

echo "C, shared and static"
bitflect generate compact --schema hideout.json -o hideout.schema
c99=(cc -std=c99 -Wall -Wextra -Wpedantic -Wconversion -Werror -Iprefix/include "$here/example.c")
"${c99[@]}" "-L$library" -lbitflect_client -o shared
"${c99[@]}" "$library/libbitflect_client.a" -lstdc++ -lm -o static
for program in ./shared ./static; do
  [[ $($program hideout.schema <hideout.txt | tr -d ' \n') == '{"spies":[[{"x":1,"y":2},{"secret":9}]],"alarm":7,"hideout":[[[8,9],true]]}' ]]
done
[[ $(nm --dynamic --defined-only "$library/libbitflect_client.so" | grep -vc ' bitflect_') == 0 ]]

echo "C#, on .NET and on Mono"
bitflect generate csharp "${schemas[@]}" --namespace Net -o Net.cs
compile_program checks -optimize Net.cs "$here/csharp/ReceiverChecks.cs"
dotnet checks.dll
compile NETStandard.Library.Ref -optimize -out:checks.exe Net.cs "$here/csharp/ReceiverChecks.cs"
mono checks.exe

echo "TypeScript, from the packed package"
bitflect generate typescript "${schemas[@]}" ping.json -o net.ts
cp "$here"/npm/*.ts .
echo '{"type": "module"}' >package.json
npm install --silent --offline --no-audit --no-fund "$package"
echo "{\"extends\": \"$tools/tsconfig.json\", \"include\": [\"*.ts\"],
  \"compilerOptions\": {\"rootDir\": \".\", \"outDir\": \"dist\", \"typeRoots\": [\"$tools/node_modules/@types\"]}}" >tsconfig.json
tsc
eslint --config "$tools/eslint.config.js" ./*.ts
node --test dist/*.test.js
