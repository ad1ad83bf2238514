#!/usr/bin/env bash
# managers.sh WORK BOOST: builds the quick start with bitflect from vcpkg and from Conan, in the new folder WORK.
# Nothing is downloaded: stand-ins for the managers' Boost packages hold the headers in the folder BOOST.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
readonly root work=$1 boost=$2
mkdir -p "$work/game"
cd "$work"

cp "$root"/docs/examples/{quick_start.cpp,hex.hpp} game
cat >game/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
find_package(bitflect 0.1 REQUIRED)
add_executable(game quick_start.cpp)
target_link_libraries(game PRIVATE bitflect::bitflect)
END

# play FOLDER CMAKE_OPTION...
play() {
  cmake -S game -B "$1" "${@:2}"
  cmake --build "$1"
  "$1/game" | diff - "$root/docs/examples/quick_start.out"
}

copy_boost() {
  mkdir -p "$1/boost"
  cp -r "$boost"/boost/{config,describe,mp11,pfr}{,.hpp} "$boost/boost/version.hpp" "$1/boost"
}

with_vcpkg() {
  local name
  for name in boost-describe boost-mp11 boost-pfr; do
    mkdir -p "ports/$name"
    echo "{\"name\": \"$name\", \"version\": \"1.81.0\"}" >"ports/$name/vcpkg.json"
    echo 'set(VCPKG_POLICY_EMPTY_PACKAGE enabled)' >"ports/$name/portfile.cmake"
  done
  copy_boost ports/boost-pfr/include
  # shellcheck disable=SC2016
  echo 'file(COPY "${CMAKE_CURRENT_LIST_DIR}/include" DESTINATION "${CURRENT_PACKAGES_DIR}")' >>ports/boost-pfr/portfile.cmake
  # One unoptimised build is enough to test the port.
  printf 'set(VCPKG_%s)\n' 'TARGET_ARCHITECTURE x64' 'CRT_LINKAGE dynamic' 'LIBRARY_LINKAGE static' 'CMAKE_SYSTEM_NAME Linux' \
    'BUILD_TYPE release' 'CMAKE_CONFIGURE_OPTIONS -DCMAKE_CXX_FLAGS_RELEASE=-O0' >ports/x64-quick.cmake
  VCPKG_FORCE_SYSTEM_BINARIES=1 VCPKG_DISABLE_METRICS=1 vcpkg install bitflect --triplet x64-quick --binarysource=clear \
    --overlay-ports="$root/packaging/vcpkg" --overlay-ports=ports --overlay-triplets=ports \
    --x-install-root=vcpkg/installed --x-buildtrees-root=vcpkg/builds --x-packages-root=vcpkg/packages --downloads-root=vcpkg/downloads
  play vcpkg/game "-DCMAKE_TOOLCHAIN_FILE=$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" -DVCPKG_TARGET_TRIPLET=x64-quick \
    "-DVCPKG_INSTALLED_DIR=$work/vcpkg/installed"
}

with_conan() {
  local options=(--no-remote -s compiler.cppstd=20 -s build_type=Debug)
  export CONAN_HOME=$work/conan/home
  conan profile detect
  copy_boost conan/boost/include
  cat >conan/boost/conanfile.py <<'END'
from conan import ConanFile
from conan.tools.files import copy

class Boost(ConanFile):
    name, version, package_type, exports_sources = "boost", "1.81.0", "header-library", "include/*"

    def package(self):
        copy(self, "include/*", self.source_folder, self.package_folder)

    def package_info(self):
        self.cpp_info.set_property("cmake_file_name", "Boost")
        self.cpp_info.components["headers"].set_property("cmake_target_name", "Boost::headers")
END
  conan create conan/boost "${options[@]}"
  conan create "$root" "${options[@]}"
  conan install --requires='bitflect/[*]' -g CMakeDeps -g CMakeToolchain --output-folder=conan/game "${options[@]}"
  play conan/game "-DCMAKE_TOOLCHAIN_FILE=$work/conan/game/conan_toolchain.cmake" -DCMAKE_BUILD_TYPE=Debug
}

with_vcpkg
with_conan
echo "The quick start runs with bitflect from vcpkg and from Conan."
