# Functions that turn C++ types into schemas, C# and TypeScript at build time, and check them. docs/tools.md describes them.

# bitflect_export_schema(TARGET TYPE type HEADERS file... OUTPUT file [DIALECT dialect] [LINK library...])
function(bitflect_export_schema target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "TYPE;OUTPUT;DIALECT" "HEADERS;LINK")
  if(NOT given_TYPE OR NOT given_HEADERS OR NOT given_OUTPUT OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "bitflect: ${target} needs TYPE, HEADERS and OUTPUT, and may have DIALECT and LINK")
  endif()
  if(NOT given_DIALECT)
    set(given_DIALECT bitflect::native)
  endif()
  set(includes "")
  foreach(header IN LISTS given_HEADERS)
    cmake_path(ABSOLUTE_PATH header)
    string(APPEND includes "#include \"${header}\"\n")
  endforeach()
  cmake_path(ABSOLUTE_PATH given_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(GET given_OUTPUT PARENT_PATH folder)

  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/export_schema.cpp.in" ${target}_exporter.cpp @ONLY)
  add_executable(${target}_exporter EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/${target}_exporter.cpp")
  target_link_libraries(${target}_exporter PRIVATE bitflect::bitflect ${given_LINK})
  add_custom_command(OUTPUT "${given_OUTPUT}" DEPENDS ${target}_exporter VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND ${target}_exporter "${given_OUTPUT}")
  add_custom_target(${target} ALL DEPENDS "${given_OUTPUT}")
endfunction()

function(bitflect_require_tool target)
  if(NOT TARGET bitflect::tool)
    message(FATAL_ERROR "bitflect: ${target} needs the bitflect tool; build or install bitflect with BITFLECT_TOOL=ON")
  endif()
endfunction()

# bitflect_check_schema(TARGET TYPE type HEADERS file... AGAINST file [ALLOW compatible|one_way] [DIALECT dialect]
#                       [LINK library...])
function(bitflect_check_schema target)
  cmake_parse_arguments(PARSE_ARGV 1 asked "" "TYPE;AGAINST;ALLOW;DIALECT" "HEADERS;LINK")
  if(NOT asked_AGAINST OR asked_UNPARSED_ARGUMENTS OR NOT "${asked_ALLOW}" MATCHES "^(compatible|one_way)?$")
    message(FATAL_ERROR
      "bitflect: ${target} needs TYPE, HEADERS and AGAINST, and may have ALLOW compatible or one_way, DIALECT and LINK")
  endif()
  bitflect_require_tool(${target})
  cmake_path(ABSOLUTE_PATH asked_AGAINST)
  set(option_for_ --strict)
  set(option_for_one_way --one-way)
  bitflect_export_schema(${target}_schema TYPE "${asked_TYPE}" OUTPUT ${target}.json
    DIALECT ${asked_DIALECT} HEADERS ${asked_HEADERS} LINK ${asked_LINK})
  add_custom_target(${target} ALL VERBATIM COMMAND bitflect::tool diff ${option_for_${asked_ALLOW}}
    "${asked_AGAINST}" "${CMAKE_CURRENT_BINARY_DIR}/${target}.json")
  add_dependencies(${target} ${target}_schema)
endfunction()

# bitflect_generate_csharp(TARGET TYPES type... HEADERS file... OUTPUT file [NAMESPACE name] [DIALECT dialect]
#                          [LINK library...])
function(bitflect_generate_csharp target)
  bitflect_generate_code(csharp ${ARGV})
endfunction()

# The same, with no NAMESPACE.
function(bitflect_generate_typescript target)
  bitflect_generate_code(typescript ${ARGV})
endfunction()

function(bitflect_generate_code language target)
  cmake_parse_arguments(PARSE_ARGV 2 asked "" "OUTPUT;NAMESPACE;DIALECT" "TYPES;HEADERS;LINK")
  if(NOT asked_TYPES OR NOT asked_OUTPUT OR asked_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "bitflect: ${target} needs TYPES, HEADERS and OUTPUT, and may have NAMESPACE, DIALECT and LINK")
  endif()
  list(TRANSFORM asked_NAMESPACE PREPEND --namespace=)
  bitflect_require_tool(${target})
  cmake_path(ABSOLUTE_PATH asked_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_path(GET asked_OUTPUT PARENT_PATH folder)
  set(schemas "")
  set(parts "")
  foreach(type IN LISTS asked_TYPES)
    list(LENGTH parts index)
    list(APPEND parts ${target}_${index})
    list(APPEND schemas "${CMAKE_CURRENT_BINARY_DIR}/${target}_${index}.json")
    bitflect_export_schema(${target}_${index} TYPE "${type}" OUTPUT ${target}_${index}.json
      DIALECT ${asked_DIALECT} HEADERS ${asked_HEADERS} LINK ${asked_LINK})
  endforeach()
  add_custom_command(OUTPUT "${asked_OUTPUT}" DEPENDS bitflect::tool ${schemas} ${parts} VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND bitflect::tool generate ${language} --schema ${schemas} ${asked_NAMESPACE} -o "${asked_OUTPUT}")
  add_custom_target(${target} ALL DEPENDS "${asked_OUTPUT}")
endfunction()
