# Uses bitflect from outside its checkout, in the way that SCENARIO names, in the scratch folder WORK.
cmake_minimum_required(VERSION 3.25)

include("${SOURCE}/src/cmake/boost.cmake")

set(consumer "${CMAKE_CURRENT_LIST_DIR}/consumer")
set(configure "${CMAKE_COMMAND}" -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}"
  -Werror=dev -Werror=deprecated --no-warn-unused-cli)
# Hides every header and package outside WORK from CMake, as on a machine with nothing installed.
set(nothing_installed "-DCMAKE_FIND_ROOT_PATH=${WORK}"
  -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY)
set(as_one_file -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)  # It is much quicker.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The installed files are moved to another place, so that a stale path cannot go unnoticed.
function(install_from build)
  run("${CMAKE_COMMAND}" --install "${build}" --prefix "${WORK}/staging" ${ARGN})
  file(RENAME "${WORK}/staging" "${WORK}/prefix")
endfunction()

function(run_consumer method)
  run(${configure} -S "${consumer}" -B "${WORK}/consumer" -DMETHOD=${method} ${as_one_file} ${ARGN})
  run("${CMAKE_COMMAND}" --build "${WORK}/consumer")
  run("${CMAKE_CTEST_COMMAND}" --test-dir "${WORK}/consumer" --output-on-failure --no-tests=error)
  run("${CMAKE_COMMAND}" --install "${WORK}/consumer" --prefix "${WORK}/leaked")
  if(EXISTS "${WORK}/leaked")
    message(FATAL_ERROR "Installing the consumer installed bitflect too")
  endif()
endfunction()

function(expect_refusal text)
  execute_process(COMMAND ${configure} --fresh -S "${SOURCE}" -B "${WORK}/library" ${nothing_installed} ${ARGN}
    RESULT_VARIABLE status ERROR_VARIABLE output)
  string(REGEX REPLACE "[ \n]+" " " output "${output}")
  if(status EQUAL 0 OR NOT output MATCHES "Boost 1.81 or later.*${text}")
    message(FATAL_ERROR "Expected a refusal that says \"${text}\", but got: ${output}")
  endif()
endfunction()

# To be quick, it installs the build that runs the tests. add_subdirectory shows that an install outlives its build.
function(scenario_find_package)
  if(CONFIG)
    set(config --config "${CONFIG}")
  endif()
  install_from("${BUILD}" ${config})
  if(HAS_TOOL)
    run("${WORK}/prefix/bin/bitflect" layout --schema "${SOURCE}/test/data/tool/shot.json")
  endif()
  run_consumer(find_package "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
  run(${configure} -S "${CMAKE_CURRENT_LIST_DIR}/chosen_boost" -B "${WORK}/conan" -DMAKER=conan "-DFOLDER=${BOOST}"
    "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
endfunction()

function(scenario_pkg_config)
  install_from("${BUILD}")
  file(GLOB_RECURSE pc "${WORK}/prefix/*/bitflect.pc")
  execute_process(COMMAND "${PKG_CONFIG}" --cflags --libs "${pc}" OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(flags UNIX_COMMAND "${flags}")
  run("${COMPILER}" -std=c++20 "${SOURCE}/docs/examples/quick_start.cpp" ${flags} -o "${WORK}/quick_start")
  run("${WORK}/quick_start")

  include("${SOURCE}/src/cmake/version.cmake")
  run("${PKG_CONFIG}" "--exact-version=${bitflect_version}" "${pc}")
  file(READ "${SOURCE}/packaging/vcpkg/bitflect/vcpkg.json" manifest)
  string(JSON port_version GET "${manifest}" version)
  if(NOT port_version STREQUAL bitflect_version)
    message(FATAL_ERROR "The vcpkg port has the version ${port_version}, and not ${bitflect_version}")
  endif()
endfunction()

# The build passes with the committed schema, and fails once the wire has changed.
function(scenario_check_schema)
  install_from("${BUILD}")
  file(COPY "${SOURCE}/docs/examples/check_schema" DESTINATION "${WORK}")
  run(${configure} -S "${WORK}/check_schema" -B "${WORK}/build" "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
  run("${CMAKE_COMMAND}" --build "${WORK}/build")
  file(READ "${WORK}/check_schema/messages.hpp" header)
  string(REPLACE "range(0, 100)" "range(0, 200)" header "${header}")
  file(WRITE "${WORK}/check_schema/messages.hpp" "${header}")
  execute_process(COMMAND "${CMAKE_COMMAND}" --build "${WORK}/build" RESULT_VARIABLE status OUTPUT_VARIABLE output)
  if(status EQUAL 0 OR NOT output MATCHES "Shot.health: its encoding changed")
    message(FATAL_ERROR "Expected the build to fail for Shot.health, but got: ${output}")
  endif()
endfunction()

# One build of the library serves twice. It is embedded, with a bare folder of Boost's headers. Then it is installed,
# and must outlive both that build and that folder.
function(scenario_add_subdirectory)
  set(build "${WORK}/consumer")
  bitflect_boost_parts(parts "${BOOST}")
  file(COPY ${parts} DESTINATION "${build}/unpacked/boost")
  run_consumer(add_subdirectory ${nothing_installed} "-DLOCATION=${SOURCE}" "-DBoost_ROOT=${build}/unpacked")

  run(${configure} -S "${consumer}" -B "${build}" -DBITFLECT_INSTALL=ON)
  install_from("${build}")
  file(REMOVE_RECURSE "${build}")
  run_consumer(find_package ${nothing_installed} "-DCMAKE_PREFIX_PATH=${WORK}/prefix")
endfunction()

# The repository is made from the files on disk, so that this also works in a tarball and sees uncommitted changes.
function(scenario_fetch_content)
  # Under a git hook these point at the real repository.
  foreach(variable GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR)
    unset(ENV{${variable}})
  endforeach()
  set(ENV{GIT_CONFIG_GLOBAL} "${WORK}/gitconfig")
  file(WRITE "${WORK}/gitconfig" "[user]\nname = test\nemail = test@example.invalid\n")

  foreach(entry CMakeLists.txt LICENSE docs include src test)
    file(COPY "${SOURCE}/${entry}" DESTINATION "${WORK}/repository")
  endforeach()
  set(git "${GIT}" -C "${WORK}/repository")
  run(${git} init --quiet --initial-branch=main)
  run(${git} add .)
  run(${git} commit --quiet --message=Snapshot)
  # Once it is fetched, the build is that of the scenario add_subdirectory.
  run(${configure} -S "${consumer}" -B "${WORK}/consumer" -DMETHOD=fetch_content "-DLOCATION=file://${WORK}/repository"
    "-DBoost_ROOT=${BOOST}")
endfunction()

# The project has its own Boost::headers. To be quick, it compiles one file against Boost, and not the library.
function(scenario_chosen_boost)
  bitflect_boost_parts(parts "${BOOST}")
  file(COPY ${parts} DESTINATION "${WORK}/chosen/boost")
  file(TOUCH "${WORK}/chosen/boost/chosen.hpp")
  foreach(maker IN ITEMS conan boost)
    run(${configure} -S "${CMAKE_CURRENT_LIST_DIR}/chosen_boost" -B "${WORK}/${maker}" ${nothing_installed}
      -DCMAKE_BUILD_TYPE=Release -DMAKER=${maker} "-DFOLDER=${WORK}/chosen" "-DLOCATION=${SOURCE}")
    run("${CMAKE_COMMAND}" --build "${WORK}/${maker}" --target probe)
  endforeach()
endfunction()

# expect_level(FILE LEVEL OPTION...): in a consumer with these options, LEVEL is the last -O that FILE is compiled with.
function(expect_level file level)
  run(${configure} --fresh -S "${consumer}" -B "${WORK}/consumer" -DMETHOD=add_subdirectory "-DLOCATION=${SOURCE}"
    "-DBoost_ROOT=${BOOST}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_CXX_FLAGS=-O0 ${ARGN})
  file(STRINGS "${WORK}/consumer/compile_commands.json" command REGEX "\"command\":.*/${file}")
  if(NOT command MATCHES ".* (-O[^ ]*) " OR NOT CMAKE_MATCH_1 STREQUAL level)
    message(FATAL_ERROR "With ${ARGN}, expected ${level} for ${file}, but got: ${command}")
  endif()
endfunction()

function(scenario_optimised_loop)
  expect_level(struct_loop.cpp -O2 -DCMAKE_BUILD_TYPE=Debug)
  expect_level(bits.cpp -O2 -DCMAKE_BUILD_TYPE=)
  expect_level(main.cpp -O0 -DCMAKE_BUILD_TYPE=Debug)
  expect_level(struct_loop.cpp -O3 -DCMAKE_BUILD_TYPE=Release)
  expect_level(struct_loop.cpp -O0 -DCMAKE_BUILD_TYPE=Debug -DBITFLECT_DEBUG_LIBRARY=ON)
endfunction()

# Builds the plugin as the editor does: one source file, with the engine's macros and settings, as a shared library that
# hides what it does not export. Examples stand in for the game's modules.
function(scenario_unreal_plugin)
  set(plugin "${WORK}/Plugins/Bitflect")
  set(write "${CMAKE_COMMAND}" "-DBoost_ROOT=${BOOST}" "-DOUTPUT=${plugin}" -P "${SOURCE}/src/cmake/unreal_plugin.cmake")
  run(${write})
  file(WRITE "${plugin}/Source/Bitflect/Private/bitflect/stale.cpp" "#error \"writing it again must remove this\"\n")
  run(${write})
  file(READ "${plugin}/Bitflect.uplugin" descriptor)
  string(JSON module GET "${descriptor}" Modules 0 Name)
  if(NOT EXISTS "${plugin}/Source/${module}/${module}.Build.cs" OR EXISTS "${plugin}/ThirdParty/boost/mpl")
    message(FATAL_ERROR "The plugin lacks its build rules, or has more of Boost than it needs")
  endif()

  file(GLOB_RECURSE sources "${plugin}/*.cpp")
  list(TRANSFORM sources REPLACE ".*/" "" OUTPUT_VARIABLE names)
  set(distinct ${names})
  list(REMOVE_DUPLICATES distinct)
  if(NOT names STREQUAL distinct)
    message(FATAL_ERROR "Two source files share a name: ${names}")
  endif()

  file(WRITE "${WORK}/Modules/ModuleManager.h" "#define IMPLEMENT_MODULE(type, name)\n")
  list(JOIN sources "\"\n#include \"" includes)
  file(WRITE "${WORK}/unity.cpp" "#include \"${CMAKE_CURRENT_LIST_DIR}/engine_macros.hpp\"\n#include \"${includes}\"\n")
  set(compile "${COMPILER}" -std=c++20 -fno-exceptions -fno-rtti -fvisibility=hidden -DBITFLECT_SHARED=1 -Wall -Wshadow
    -Werror "-I${WORK}" "-I${plugin}/Source/Bitflect/Public" -isystem "${plugin}/ThirdParty")
  run(${compile} -DBITFLECT_BUILDING=1 -shared -fPIC "${WORK}/unity.cpp" -MD -MF "${WORK}/headers" -o "${WORK}/libplugin.so")
  foreach(example IN ITEMS game_structs_demo inspect player_state)
    run(${compile} "${SOURCE}/docs/examples/${example}.cpp" "${WORK}/libplugin.so" -MD -MF "${WORK}/${example}.headers"
      -o "${WORK}/${example}")
    run("${WORK}/${example}" WORKING_DIRECTORY "${WORK}" OUTPUT_QUIET)
  endforeach()

  # The compiler would take a header that the plugin lacks from an installed Boost.
  file(GLOB lists "${WORK}/*headers")
  foreach(list IN LISTS lists)
    file(STRINGS "${list}" strays REGEX "/include/boost/")
    if(strays)
      message(FATAL_ERROR "The plugin lacks ${strays}")
    endif()
  endforeach()
endfunction()

# A cross build looks only below its root, but must still take the Boost that the user names.
function(scenario_cross_boost)
  set(cross -DCMAKE_SYSTEM_NAME=Linux -DBUILD_TESTING=OFF)
  expect_refusal("A cross build does not look" ${cross})
  bitflect_boost_parts(parts "${BOOST}")
  file(COPY ${parts} DESTINATION "${WORK}/host/boost")
  run(${configure} --fresh -S "${SOURCE}" -B "${WORK}/library" ${nothing_installed} ${cross}
    "-DCMAKE_FIND_ROOT_PATH=${WORK}/target" "-DBoost_ROOT=${WORK}/host")
endfunction()

function(scenario_old_cli11)
  file(WRITE "${WORK}/old/include/CLI/CLI.hpp" "")
  file(WRITE "${WORK}/old/include/CLI/Version.hpp" "#define CLI11_VERSION \"1.9.1\"\n")
  execute_process(COMMAND ${configure} -S "${SOURCE}" -B "${WORK}/library" ${nothing_installed} -DBUILD_TESTING=OFF
    "-DBoost_ROOT=${BOOST}" "-DCMAKE_PREFIX_PATH=${WORK}/old" OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "CLI11 1.9.1 in .* is too old.*The bitflect tool is skipped")
    message(FATAL_ERROR "Expected the version of CLI11 to be refused, but got: ${output}")
  endif()
endfunction()

function(scenario_unsuitable_boost)
  expect_refusal("none was found")
  file(WRITE "${WORK}/old/boost/version.hpp" "#define BOOST_VERSION 107400\n")
  expect_refusal("107400\\) is too old" "-DBoost_ROOT=${WORK}/old")
endfunction()

file(REMOVE_RECURSE "${WORK}")
cmake_language(CALL scenario_${SCENARIO})
