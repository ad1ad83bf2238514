#!/usr/bin/env bash
# Functions that compile C# with the .NET SDK's compiler alone, which needs no project and no download.

export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_TELEMETRY_OPTOUT=1
sdk=$(dotnet --list-sdks | sed -n '$s/\(.*\) \[\(.*\)\]/\2\/\1/p')

# compile PACK ARGUMENT...: against the newest version of a pack of reference assemblies.
compile() {
  local versions=("$sdk/../../packs/$1"/*)
  printf -- '-r:"%s"\n' "${versions[-1]}"/ref/*/*.dll >references.rsp
  dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -langversion:9 -warnaserror -checked @references.rsp "${@:2}"
}

# compile_library NAME FILE...: for .NET Standard 2.1, if the SDK has its pack.
compile_library() {
  local pack=NETStandard.Library.Ref
  [[ -d $sdk/../../packs/$pack ]] || pack=Microsoft.NETCore.App.Ref
  compile $pack -target:library "-out:$1.dll" "${@:2}"
}

# compile_program NAME ARGUMENT...: `dotnet NAME.dll` then runs it.
compile_program() {
  compile Microsoft.NETCore.App.Ref "-out:$1.dll" "${@:2}"
  echo '{"runtimeOptions": {"rollForward": "LatestMajor", "framework": {"name": "Microsoft.NETCore.App", "version": "6.0.0"}}}' \
    >"$1.runtimeconfig.json"
}
