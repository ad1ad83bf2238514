std = "lua52"
-- The generator's table, and Wireshark's API.
read_globals = {"schema", "base", "expert", "ByteArray", "DissectorTable", "Int64", "Proto", "ProtoExpert", "ProtoField", "Struct", "UInt64"}
