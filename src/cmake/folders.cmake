# The library's folders in src/. One that is absent or has no sources is passed over.

# These are optimised even in a debug build; see optimise.cmake.
set(bitflect_hot_folders model model/packets training snapshot sender receiver client)
set(bitflect_folders schema/load schema/compact model/setup schema inspect recording values ${bitflect_hot_folders})
