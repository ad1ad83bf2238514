# Fails if a template in the headers has a call that argument-dependent lookup could take to a user's function.
# QUERY is clang-query, SOURCE includes every header, and FLAGS are the compiler's.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND "${QUERY}" -c "set output dump" -c "set bind-root false"
  -c "match callExpr(isExpansionInFileMatching(\"include/bitflect/\"), hasAnyArgument(isTypeDependent()), callee(unresolvedLookupExpr().bind(\"name\")))"
  "${SOURCE}" -- ${FLAGS} -w
  OUTPUT_VARIABLE found ERROR_VARIABLE errors COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\nUnresolvedLookupExpr [^\n]*\\(ADL\\) = '[A-Za-z_0-9]+'" calls "${found}")
if(errors MATCHES "error:" OR NOT calls MATCHES "'bitflect_annotation'")
  message(FATAL_ERROR "clang-query has not read the headers:\n${errors}")
endif()

# These are meant to be found there: annotations, and the `get` of a structured binding. Intrinsics take no user's type.
list(FILTER calls EXCLUDE REGEX "'(bitflect_.*|boost_.*|get|_mm_.*)'$")
if(calls)
  list(REMOVE_DUPLICATES calls)
  list(JOIN calls "" lines)
  message(FATAL_ERROR "Qualify these calls, as in detail::size_of(list):${lines}")
endif()
