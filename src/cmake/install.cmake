# Install rules, and the package files that find_package(bitflect) reads.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/bitflect")

install(TARGETS bitflect EXPORT bitflect-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT bitflect-targets NAMESPACE bitflect:: DESTINATION "${package_dir}")
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/bitflect")

# A consumer with no suitable Boost falls back on the one that this build used. If that lies in the checkout or the
# build folder it will not outlive them, so the needed parts are installed too, off the default include path.
set(boost_fallback "${bitflect_boost_dir}")
cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${bitflect_boost_dir}" NORMALIZE boost_in_source)
cmake_path(IS_PREFIX CMAKE_BINARY_DIR "${bitflect_boost_dir}" NORMALIZE boost_in_build)
if(boost_in_source OR boost_in_build)
  set(boost_fallback "\${CMAKE_CURRENT_LIST_DIR}/include")
  bitflect_boost_parts(parts "${bitflect_boost_dir}")
  foreach(part IN LISTS parts)
    if(IS_DIRECTORY "${part}")
      install(DIRECTORY "${part}" DESTINATION "${package_dir}/include/boost")
    else()
      install(FILES "${part}" DESTINATION "${package_dir}/include/boost")
    endif()
  endforeach()
endif()

configure_package_config_file(src/cmake/bitflect-config.cmake.in package/bitflect-config.cmake
  INSTALL_DESTINATION "${package_dir}" NO_SET_AND_CHECK_MACRO)
# A program that is written against one release works with every later one.
write_basic_package_version_file(package/bitflect-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/package/bitflect-config.cmake"
  "${PROJECT_BINARY_DIR}/package/bitflect-config-version.cmake"
  src/cmake/boost.cmake src/cmake/generate.cmake src/cmake/export_schema.cpp.in
  DESTINATION "${package_dir}")

# The paths of bitflect.pc start from its own place, so that the installed files can be moved.
file(RELATIVE_PATH pc_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
cmake_path(APPEND pc_includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
cmake_path(APPEND pc_libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
set(pc_boost "")
if(boost_in_source OR boost_in_build)
  set(pc_boost " -isystem \"\${libdir}/cmake/bitflect/include\"")
elseif(bitflect_boost_dir AND NOT bitflect_boost_dir IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  set(pc_boost " -isystem \"${bitflect_boost_dir}\"")
endif()
configure_file(src/cmake/bitflect.pc.in package/bitflect.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/bitflect.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
