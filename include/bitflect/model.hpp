// Deltas that are coded by a model, which is trained on recorded traffic.
#pragma once

#include <bitflect/core/hide_macros.inc>

// IWYU pragma: begin_exports
#include <bitflect/delta.hpp>
#include <bitflect/model/model.hpp>
#include <bitflect/snapshot/trainer.hpp>
// IWYU pragma: end_exports

#include <bitflect/core/restore_macros.inc>
