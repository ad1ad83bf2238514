#!/usr/bin/env bash
# Builds and runs the pinned bytes on the platforms named, or on each that has its tools. `./dev matrix` calls it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

readonly platforms=(cpp26 gcc clang libc++ newest-gcc x86 aarch64 s390x wasm windows clang-cl msvc-code
  no-exceptions fast-math portable sanitize)
readonly out=$PWD/build/matrix conda=$PWD/build/deps/conda
readonly conda_compiler=$conda/bin/x86_64-conda-linux-gnu-g++

have() { command -v "$1" >/dev/null; }

# The table of platforms. Sets, for the one named:
#   compiler, flags  how to build; flags come after the common ones
#   boost            the folder that holds boost/
#   runner           the program that runs the result, if it needs one
#   install          what provides the compiler and the runner
describe() {
  compiler=g++ flags=() boost=$out/include runner='' install="Debian's g++"
  case $1 in
    gcc) ;;
    clang) compiler=clang++-19 install="Debian's clang-19" ;;
    libc++) compiler=clang++-19 flags=(-stdlib=libc++) install="Debian's clang-19, libc++-19-dev and libc++abi-19-dev" ;;
    newest-gcc | cpp26)
      compiler=$conda_compiler boost=$conda/include install='micromamba, on x86-64 Linux'
      [[ $1 != cpp26 ]] || flags=(-std=c++26 -freflection -O0)
      ;;
    x86) describe_emulated i686 i386 ;;
    aarch64 | s390x) describe_emulated "$1" "$1" ;;
    windows)
      compiler=x86_64-w64-mingw32-g++-posix flags=(-static) runner=wine
      install="Debian's g++-mingw-w64-x86-64-posix, wine and wine64"
      ;;
    wasm)
      compiler=clang++-19 flags=(--target=wasm32-wasi -fno-exceptions '-Wl,-z,stack-size=1048576' -Qunused-arguments)
      runner=node
      install="Node.js, and Debian's clang-19, lld-19, wasi-libc, libclang-rt-19-dev-wasm32, libc++-19-dev-wasm32 and"
      install+=' libc++abi-19-dev-wasm32'
      ;;
    clang-cl)
      # Microsoft's own library is not at hand. libstdc++ for 32-bit x86 has the same sizes of types.
      local library=/usr/i686-linux-gnu/include
      compiler=clang++-19 install="Debian's clang-19 and g++-i686-linux-gnu"
      flags=(--target=i686-pc-windows-msvc -include "$PWD/test/matrix/as_clang_cl.hpp" -fgnuc-version=4.2.1 -D_GNU_SOURCE
        -isystem "$library/c++/12" -isystem "$library/c++/12/i686-linux-gnu" -isystem "$library")
      ;;
    msvc-code)
      compiler=clang++-19 install="Debian's clang-19"
      flags=(-fms-extensions -include "$PWD/test/matrix/as_msvc.hpp" -Wno-invalid-offsetof)
      ;;
    no-exceptions) flags=(-fno-exceptions -fno-rtti) ;;
    fast-math) flags=(-O3 -ffast-math) ;;
    portable) flags=(-DBITFLECT_PORTABLE) ;;
    sanitize) flags=(-O0 '-fsanitize=address,undefined' -fno-sanitize-recover=all) ;;
    *)
      echo "matrix: no platform is called $1; there are: ${platforms[*]}" >&2
      exit 1
      ;;
  esac
}

describe_emulated() {
  compiler=$1-linux-gnu-g++ flags=(-static) runner=qemu-$2 install="Debian's g++-$1-linux-gnu and qemu-user"
}

# A cross compiler must see Boost without the rest of this machine's /usr/include.
link_boost() {
  local header
  header=$("${CXX:-c++}" -isystem "$PWD/build/deps/boost/include" -M -x c++ - <<<'#include <boost/version.hpp>' |
    grep -o '/[^ ]*/boost/version\.hpp')
  mkdir -p "$out/include"
  ln -sfn "${header%/*}" "$out/include/boost"
  for header in "$PWD/build/deps/glm/include/glm" /usr/include/glm; do
    [[ ! -d $header ]] || ln -sfn "$header" "$out/include/glm"
  done
}

# The marker keeps an interrupted install from being taken for a whole one.
get_conda() {
  [[ ! -e $conda/complete && $(uname -sm) == 'Linux x86_64' ]] && have micromamba || return 0
  echo "matrix: getting conda-forge's g++ and Boost into build/deps"
  rm -rf "$conda"
  micromamba create --quiet --yes --root-prefix "$conda-cache" --prefix "$conda" --channel conda-forge \
    gxx_linux-64 libboost-headers
  touch "$conda/complete"
}

# For the platform last described. A compiler may be there without the standard library that the flags ask for.
has_tools() {
  have "${runner:-true}" && "$compiler" -std=c++20 -isystem "$boost" "${flags[@]}" -E -x c++ - <<<'#include <version>' >/dev/null 2>&1
}

# The functions below run as conditions, where `set -e` is off, so each step is checked.

run_program() {
  local launcher=()
  [[ $runner != node ]] || launcher=(--no-warnings "$tests/run_wasi.cjs")
  "${compile[@]}" "$tests/$1.cpp" ./*.o -o "$1.exe" &&
    WINEPREFIX=$out/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' \
      ${runner:+"$runner"} "${launcher[@]}" "./$1.exe"
}

# For a platform whose programs cannot be linked here.
compile_everything() {
  local file
  for file in "$root"/include/bitflect/*.hpp; do
    [[ $file == */glm.hpp && ! -e $boost/glm ]] || echo "#include <${file#"$root/include/"}>"
  done >headers.cpp
  echo "#include \"$root/docs/examples/protocols/all.hpp\"" >>headers.cpp
  write_rest_of_library
  for file in headers.cpp rest.cpp "$tests"/{pinned,snapshots}.cpp "$root"/src/*.cpp \
    "$root"/docs/examples/{game_structs_demo,own_types,tutorial,unity,values}.cpp; do
    "${compile[@]}" -fsyntax-only "$file" || return 1
  done
}

# These need most of the library, which is quickest to compile as one file.
write_rest_of_library() {
  local file
  for file in "$root"/src/{schema/load,schema,values,model/setup,model/packets,model,training,snapshot,sender,receiver}/*.cpp; do
    [[ ! -e $file ]] || echo "#include \"$file\""
  done >rest.cpp
}

run_snapshots() {
  compile+=(-O0)
  write_rest_of_library && "${compile[@]}" -c rest.cpp && run_program snapshots
}

refuses_old_preprocessor() {
  ! "${compile[@]}" -D_MSVC_TRADITIONAL=1 -E "$root/include/bitflect/core/compiler.hpp" >/dev/null 2>old.log &&
    grep -q 'error: .*/Zc:preprocessor' old.log
}

run_misuses() {
  local source=$tests/cpp26_misuse.cpp command name
  printf -v command '%s;' "${compile[@]}"
  "${compile[@]}" -fsyntax-only "$source" || return 1
  while read -r name; do
    cmake "-DCOMPILE=$command-fno-diagnostics-show-caret" "-DSOURCE=$source" "-DCASE=$name" \
      -P "$tests/../cmake/expect_compile_error.cmake" || return 1
  done < <(sed -n 's/.*defined(CASE_\(.*\)) .*/\1/p' "$source")
}

run_tests() (
  root=$PWD tests=$PWD/test/matrix
  # The platforms that are built at -O0 would otherwise leave the inline path out.
  compile=("$compiler" -std=c++20 -O2 -DBITFLECT_INLINE_PATH=1 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror
    "-I$root/include" -isystem "$boost" "${flags[@]}")
  rm -rf "${out:?}/$1" && mkdir "$out/$1" && cd "$out/$1" || return 1
  if [[ $1 == msvc-code ]]; then
    refuses_old_preprocessor || return 1
  else
    "${compile[@]}" -fsyntax-only "$tests/abi.cpp" || return 1
  fi
  if [[ $1 == clang-cl ]]; then
    compile_everything
    return
  fi
  "${compile[@]}" -c "$root"/src/*.cpp && run_program pinned || return 1
  [[ -z $runner && $1 != gcc ]] || run_snapshots || return 1
  [[ $1 != cpp26 ]] || { run_program cpp26 && run_misuses; }
)

run_platform() {
  describe "$1"
  if run_tests "$1" >"$out/$1.log" 2>&1; then
    printf '%-14s passed in %3d s  %s\n' "$1" "$SECONDS" "$("$compiler" --version | sed -n 1p)"
  else
    head -n 60 "$out/$1.log"
    printf '%-14s FAILED; see build/matrix/%s.log\n' "$1" "$1"
    return 1
  fi
}

main() {
  local name names=("$@") ready=()
  [[ $# -gt 0 ]] || names=("${platforms[@]}")
  link_boost
  for name in "${names[@]}"; do
    describe "$name"
    [[ $compiler != "$conda_compiler" ]] || get_conda
    if has_tools; then
      ready+=("$name")
    elif [[ $# -gt 0 ]]; then
      echo "matrix: $name needs $install" >&2
      exit 1
    else
      printf '%-14s skipped: it needs %s\n' "$name" "$install"
    fi
  done
  [[ ${#ready[@]} -gt 0 ]] || exit 1
  printf '%s\n' "${ready[@]}" | xargs -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-1}" test/matrix/run.sh --one || exit 1
}

if [[ ${1:-} == --one ]]; then
  run_platform "$2"
else
  main "$@"
fi
