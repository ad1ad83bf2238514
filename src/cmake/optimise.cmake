# A debug build sends every message through the compiled loop, so the loop and what it calls are optimised even there,
# as are models and snapshots.
# Setting BITFLECT_DEBUG_LIBRARY leaves them with the build's own flags, for a debugger, a sanitizer or coverage.
if(BITFLECT_DEBUG_LIBRARY)
  return()
endif()

# Every program with a model or a snapshot links the code that sets them up. That runs once for each type, so it is kept small.
if(NOT MSVC)
  set_source_files_properties("${bitflect_schema-load_source}" "${bitflect_model-setup_source}" PROPERTIES COMPILE_OPTIONS -Os)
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
set_source_files_properties(${bitflect_hot_sources} PROPERTIES COMPILE_OPTIONS "${optimise}")
