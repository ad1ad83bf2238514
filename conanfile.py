"""The Conan recipe. `conan create .` builds this checkout."""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.microsoft import is_msvc


class Bitflect(ConanFile):  # type: ignore[misc]  # Conan has no type annotations.
    name = "bitflect"
    description = "A C++20 serializer for structs with optional members"
    license = "MIT"
    package_type = "static-library"
    settings: Any = ("os", "arch", "compiler", "build_type")  # Conan replaces it with an object.
    exports_sources = ("CMakeLists.txt", "LICENSE", "include/*", "src/*")

    def set_version(self) -> None:
        header = Path(self.recipe_folder, "include/bitflect/version.hpp").read_text(encoding="utf-8")
        self.version = ".".join(re.findall(r"^#define BITFLECT_VERSION_[A-Z]+ (\d+)", header, re.MULTILINE))

    def requirements(self) -> None:
        self.requires("boost/[>=1.81.0 <2]", transitive_headers=True, libs=False)

    def validate(self) -> None:
        if self.settings.get_safe("compiler.cppstd"):
            check_min_cppstd(self, 20)

    def layout(self) -> None:
        cmake_layout(self, build_folder="build/conan")

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        toolchain.user_presets_path = False
        toolchain.cache_variables.update(BUILD_TESTING=False, BITFLECT_TOOL=False, BITFLECT_CLIENT=False)
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()

    def package_info(self) -> None:
        self.cpp_info.libs = ["bitflect"]
        self.cpp_info.set_property("cmake_build_modules", ["lib/cmake/bitflect/generate.cmake"])
        self.cpp_info.set_property("cmake_config_version_compat", "AnyNewerVersion")
        if is_msvc(self):
            self.cpp_info.cxxflags = ["/Zc:preprocessor"]
