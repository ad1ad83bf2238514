# Sets bitflect_version to that of <bitflect/version.hpp>.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../../include/bitflect/version.hpp" bitflect_version
  REGEX "^#define BITFLECT_VERSION_[A-Z]+ [0-9]+")
string(REGEX MATCHALL "[0-9]+" bitflect_version "${bitflect_version}")
list(JOIN bitflect_version "." bitflect_version)
