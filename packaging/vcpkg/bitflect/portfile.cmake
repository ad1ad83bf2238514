# An overlay port, which builds the checkout that it is in.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

# A manifest cannot read another file, so its version is checked.
include("${SOURCE_PATH}/src/cmake/version.cmake")
if(NOT VERSION STREQUAL bitflect_version)
  message(FATAL_ERROR "vcpkg.json has the version ${VERSION}, but <bitflect/version.hpp> has ${bitflect_version}.")
endif()

vcpkg_check_linkage(ONLY_STATIC_LIBRARY)
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}" OPTIONS -DBUILD_TESTING=OFF -DBITFLECT_TOOL=OFF -DBITFLECT_CLIENT=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH lib/cmake/bitflect)
vcpkg_fixup_pkgconfig()
file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
  "${CURRENT_PACKAGES_DIR}/share/doc")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
