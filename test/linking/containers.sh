#!/bin/sh
# containers.sh LIBRARY COMPILER FLAGS...: a program whose standard containers differ from the library's either works or
# does not link.
set -e
program=$(dirname "$0")/calls.cpp
library=$1
shift
guard=build_bitflect_with_the_same_container_settings_as_the_program

for setting in -D_GLIBCXX_DEBUG -D_GLIBCXX_USE_CXX11_ABI=0; do
  "$@" "$setting" "$program" "$library" -o other_containers
  ./other_containers
done

# expect_refusal COMPILER FLAGS...
expect_refusal() {
  if ! "$@" "$program" "$library" -o other_containers 2>&1 | grep -q "$guard"; then
    echo "The linker did not name $guard for: $*"
    exit 1
  fi
}

for feature in SNAPSHOT MODEL INSPECT VALUES REPLAY; do
  expect_refusal "$@" -D_GLIBCXX_DEBUG "-DUSE_$feature"
done
expect_refusal "$@" -D_GLIBCXX_USE_CXX11_ABI=0 -DUSE_MODEL
