#!/usr/bin/env bash
# Builds and runs the pinned bytes on the platforms named, or on each that has its tools. `./dev matrix` calls it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

readonly platforms=(cpp26 gcc clang libc++ newest-gcc x86 aarch64 s390x windows no-exceptions fast-math portable sanitize)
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
  have "${runner:-true}" && "$compiler" "${flags[@]}" -E -x c++ - <<<'#include <version>' >/dev/null 2>&1
}

# The functions below run as conditions, where `set -e` is off, so each step is checked.

run_program() {
  "${compile[@]}" "$tests/$1.cpp" ./*.o -o "$1.exe" &&
    WINEPREFIX=$out/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' ${runner:+"$runner"} "./$1.exe"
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
  rm -rf "${out:?}/$1" && mkdir "$out/$1" && cd "$out/$1" && "${compile[@]}" -c "$root"/src/*.cpp || return 1
  run_program pinned || return 1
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
