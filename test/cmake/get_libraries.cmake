# Unpacks into DEPS/<name> each library in the list WANTED that the compiler CXX does not find. ./dev runs this script.
cmake_minimum_required(VERSION 3.25)

if(NOT "$ENV{BITFLECT_FETCH}" MATCHES "^(debian|upstream)?$")
  message(FATAL_ERROR "BITFLECT_FETCH is either debian or upstream")
endif()

# Sets `found` if the compiler, given these options, finds a suitable copy of the library.
macro(look_for_library)
  file(WRITE "${DEPS}/${name}.cpp" "#include <${its_HEADER}>\n#if !(${its_CONDITION})\n#error\n#endif\n")
  execute_process(COMMAND "${CXX}" -std=c++20 ${ARGN} -E "${DEPS}/${name}.cpp"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 found)
endmacro()

# The system's package lists may be empty or stale. Lists of our own need no root, and must not run the system's hooks.
function(unpack_from_debian packages)
  file(MAKE_DIRECTORY "${DEPS}/apt/lists/partial")
  file(WRITE "${DEPS}/apt/conf" "Dir::State::lists \"${DEPS}/apt/lists\";\nDir::Cache \"${DEPS}/apt\";\n"
    "Acquire::Languages \"none\";\n#clear APT::Update;\n")
  execute_process(WORKING_DIRECTORY "${scratch}" OUTPUT_FILE "${DEPS}/${name}.log" ERROR_FILE "${DEPS}/${name}.log"
    COMMAND sh -c [[
      apt-get download $2 || { apt-get -c "$1" update; apt-get -c "$1" download $2; } || exit
      for deb in *.deb; do dpkg-deb --extract "$deb" . || { rm -rf usr; exit 1; }; done
    ]] sh "${DEPS}/apt/conf" "${packages}")
endfunction()

function(unpack_from_upstream)
  file(DOWNLOAD "${its_URL}" "${scratch}/archive" EXPECTED_HASH SHA256=${its_SHA256} TLS_VERIFY ON)
  file(ARCHIVE_EXTRACT INPUT "${scratch}/archive" DESTINATION "${scratch}" PATTERNS ${its_HEADERS} ${its_SOURCES})
  file(COPY "${scratch}/${its_HEADERS}" DESTINATION "${scratch}/usr/include")
  if(its_SOURCES)
    file(RENAME "${scratch}/${its_SOURCES}" "${scratch}/usr/src")
  endif()
endfunction()

# HEADER, CONDITION  A copy is suitable if it has this header, which makes this preprocessor condition true.
# DEBIAN             The choices of Debian packages, to try in turn.
# URL, SHA256        The pinned upstream release, which is tried last.
# HEADERS, SOURCES   Its folder that belongs on the include path, and any whose code the build must compile.
function(library name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "HEADER;CONDITION;URL;SHA256;HEADERS;SOURCES" DEBIAN)
  if(NOT name IN_LIST WANTED OR EXISTS "${DEPS}/${name}")
    return()
  endif()
  look_for_library()
  if(found AND "$ENV{BITFLECT_FETCH}" STREQUAL "")
    return()
  endif()

  # The library's folder appears only once it is complete, so an interrupted run leaves nothing that looks usable.
  set(scratch "${DEPS}/${name}.partial")
  foreach(choice IN LISTS its_DEBIAN ITEMS upstream)
    file(REMOVE_RECURSE "${scratch}")
    file(MAKE_DIRECTORY "${scratch}")
    if(choice STREQUAL "upstream" AND NOT "$ENV{BITFLECT_FETCH}" STREQUAL "debian")
      message("dev: getting ${name} into build/deps (${its_URL})")
      unpack_from_upstream()
    elseif(NOT choice STREQUAL "upstream" AND NOT "$ENV{BITFLECT_FETCH}" STREQUAL "upstream")
      message("dev: getting ${name} into build/deps (Debian's ${choice})")
      unpack_from_debian("${choice}")
    endif()
    look_for_library("-I${scratch}/usr/include")
    if(found AND EXISTS "${scratch}/usr/include/${its_HEADER}")
      file(RENAME "${scratch}/usr" "${DEPS}/${name}")
      file(REMOVE_RECURSE "${scratch}")
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Could not get ${name}; see ${DEPS}/${name}.log")
endfunction()

library(benchmark HEADER benchmark/benchmark.h CONDITION "defined(BENCHMARK_EXPORT)"
  DEBIAN "libbenchmark-dev libbenchmark1debian"
  URL https://github.com/google/benchmark/archive/refs/tags/v1.7.1.tar.gz
  SHA256 6430e4092653380d9dc4ccb45a1e2dc9259d581f4866dc0759713126056bc1d7
  HEADERS benchmark-1.7.1/include/benchmark SOURCES benchmark-1.7.1/src)
library(boost HEADER boost/version.hpp CONDITION "BOOST_VERSION >= 108100 && __has_include(<boost/pfr.hpp>)"
  DEBIAN libboost1.81-dev libboost1.83-dev
  URL https://archives.boost.io/release/1.81.0/source/boost_1_81_0.tar.bz2
  SHA256 71feeed900fbccca04a3b4f2f84a7c217186f28a940ed8b7ed4725986baf99fa
  HEADERS boost_1_81_0/boost)
library(cli11 HEADER CLI/Version.hpp CONDITION "CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 201"
  DEBIAN libcli11-dev
  URL https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.1.2.tar.gz
  SHA256 26291377e892ba0e5b4972cdfd4a2ab3bf53af8dac1f4ea8fe0d1376b625c8cb
  HEADERS CLI11-2.1.2/include/CLI)
library(doctest HEADER doctest/doctest.h CONDITION "DOCTEST_VERSION >= 20409"
  DEBIAN doctest-dev
  URL https://github.com/doctest/doctest/archive/refs/tags/v2.4.11.tar.gz
  SHA256 632ed2c05a7f53fa961381497bf8069093f0d6628c5f26286161fbd32a560186
  HEADERS doctest-2.4.11/doctest)
library(enet HEADER enet/enet.h CONDITION "ENET_VERSION >= ENET_VERSION_CREATE(1, 3, 17)"
  DEBIAN "libenet-dev libenet7"
  URL https://github.com/lsalzman/enet/archive/refs/tags/v1.3.18.tar.gz
  SHA256 28603c895f9ed24a846478180ee72c7376b39b4bb1287b73877e5eae7d96b0dd
  HEADERS enet-1.3.18/include/enet SOURCES enet-1.3.18)
library(glm HEADER glm/glm.hpp CONDITION "GLM_VERSION >= 998"
  DEBIAN libglm-dev
  URL https://github.com/g-truc/glm/archive/refs/tags/0.9.9.8.tar.gz
  SHA256 7d508ab72cb5d43227a3711420f06ff99b0a0cb63ee2f93631b162bfe1fe9592
  HEADERS glm-0.9.9.8/glm)
library(json HEADER nlohmann/json_fwd.hpp
  CONDITION "NLOHMANN_JSON_VERSION_MAJOR == 3 && NLOHMANN_JSON_VERSION_MINOR >= 11"
  DEBIAN nlohmann-json3-dev
  URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  SHA256 d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d
  HEADERS json/include/nlohmann)
