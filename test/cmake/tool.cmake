# Each function test_NAME in tool/commands.sh is the test tool/NAME, which runs the built tool.
set(script "${CMAKE_CURRENT_SOURCE_DIR}/tool/commands.sh")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${script}")
file(STRINGS "${script}" functions REGEX "^test_[a-z0-9_]+\\(\\) {$")
foreach(line IN LISTS functions)
  string(REGEX REPLACE "^test_|\\(.*" "" name "${line}")
  add_test(NAME tool/${name} COMMAND bash "${script}" $<TARGET_FILE:bitflect_tool> ${name})
  set_tests_properties(tool/${name} PROPERTIES LABELS tool SKIP_RETURN_CODE 77)
endforeach()
