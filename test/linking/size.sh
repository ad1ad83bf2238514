#!/bin/sh
# size.sh LIBRARY COMPILER FLAGS...: a program with a snapshot links neither the schema's reader nor its writer.
set -e
program=$(dirname "$0")/calls.cpp
library=$1
shift

"$@" -DUSE_SNAPSHOT "$program" "$library" -o with_snapshot
./with_snapshot
nm -C with_snapshot >with_snapshot.symbols
grep -q compile_outline with_snapshot.symbols
! grep -E 'detail::schema_(reader|writer)::' with_snapshot.symbols
