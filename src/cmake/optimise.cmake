# A debug build sends every message through the compiled loop, so the loop and what it calls are optimised even there,
# as are models and snapshots.
# Setting BITFLECT_DEBUG_LIBRARY leaves them with the build's own flags, for a debugger, a sanitizer or coverage.
if(BITFLECT_DEBUG_LIBRARY)
  return()
endif()

set(optimise -O2)
if(MSVC)
  # MSVC refuses /O2 beside /RTC. CMake's default /RTC1 is taken out, in bitflect's folder only; a project's own stays.
  get_directory_property(inherited COMPILE_OPTIONS)
  if("${CMAKE_CXX_FLAGS} ${inherited}" MATCHES "[-/]RTC")
    return()
  endif()
  string(REGEX REPLACE "[-/]RTC[1csu]+" "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")
  set_target_properties(bitflect PROPERTIES MSVC_RUNTIME_CHECKS "")
  set(optimise /O2 /Ob2)
endif()

list(TRANSFORM optimise REPLACE ".+" "$<$<OR:$<CONFIG:Debug>,$<CONFIG:>>:\\0>")
file(GLOB loop_sources "${PROJECT_SOURCE_DIR}/src/*.cpp")
set_source_files_properties(${loop_sources} ${bitflect_model_source} ${bitflect_snapshot_source}
  PROPERTIES COMPILE_OPTIONS "${optimise}")
