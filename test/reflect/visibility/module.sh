#!/bin/sh
# module.sh CLANG FLAGS...: compiles a module whose interface has annotations, and then its importer.
set -e
here=$(dirname "$0")
"$@" --precompile "$here/game.cppm" -o game.pcm
"$@" -fmodule-file=game=game.pcm -fsyntax-only "$here/importer.cxx"
