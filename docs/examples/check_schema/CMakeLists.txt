# A project whose build fails when the wire of a message changes.
cmake_minimum_required(VERSION 3.25)
project(check_schema LANGUAGES CXX)

find_package(bitflect 0.2 REQUIRED)
bitflect_check_schema(shot_wire TYPE Shot HEADERS messages.hpp AGAINST shot.json)
