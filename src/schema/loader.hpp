// The stages of loading a schema.
//
// The folder load/ is an object file of its own, and must call nothing in this folder. It builds the nodes, which is
// all that a model or a snapshot needs, so their programs link neither the schema's reader nor its writer.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "json_fields.hpp"
#include "schema.hpp"

namespace bitflect::detail {

/// A member whose default is still to be loaded, which takes the schema's reader and writer.
struct pending_default {
  json_fields from;
  member_node* member;
};

struct loaded_nodes {
  std::shared_ptr<schema> source;
  std::vector<pending_default> defaults;
};

/// Every struct has its members and its `row_nodes`. This loads and checks their rows, and makes their steps.
void load_rows(const json_fields& types, schema& to);
using row_loader = decltype(&load_rows);

/// Loads all but the defaults. `for_rows` may be null if no struct has rows. The nodes are sound only if `problem` is
/// empty afterwards.
loaded_nodes load_nodes(description source, row_loader for_rows, std::string& problem);

/// It stands for a type that is beyond the loader's limits. Every report then has the problem for its title.
std::shared_ptr<const schema> empty_schema(const std::string& problem);

}  // namespace bitflect::detail
