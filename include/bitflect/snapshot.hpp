// Replicates a world from a server to its clients, over a link that loses, repeats and reorders packets.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/model.hpp>
#include <bitflect/snapshot/history.hpp>
#include <bitflect/snapshot/receiver.hpp>
#include <bitflect/snapshot/sender.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
