# bitflect_skipped_test(NAME LABEL NEED)
# Stands in for a test that cannot run here, so that CTest lists it as skipped.
function(bitflect_skipped_test name label need)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "skipped: it needs ${need}")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_REGULAR_EXPRESSION skipped)
endfunction()
