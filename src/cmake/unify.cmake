# bitflect_unify(RESULT NAME SOURCE...)
# Makes one file that includes the sources, which compiles in a third of their time. Clang's static analyzer looks
# into the included files because of its name.
function(bitflect_unify result name)
  list(JOIN ARGN "\"  // NOLINT(bugprone-suspicious-include)\n#include \"" includes)
  set(file "${PROJECT_BINARY_DIR}/unified/UnifiedSource-${name}.cpp")
  file(CONFIGURE OUTPUT "${file}" CONTENT "#include \"@includes@\"  // NOLINT(bugprone-suspicious-include)\n" @ONLY)
  set(${result} "${file}" PARENT_SCOPE)
endfunction()
