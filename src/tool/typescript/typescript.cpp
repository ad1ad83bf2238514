// Writes the TypeScript module: the functions of each message and message set, and the receiver of each world.
#include "typescript.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "client/flat_values.hpp"
#include "schema/formatting.hpp"
#include "tool/compact_literal.hpp"
#include "tool/deltas/model_schema.hpp"
#include "typescript_types.hpp"

namespace bitflect::tool {
namespace typescript {
namespace {

class module_writer {
 public:
  explicit module_writer(std::span<const detail::schema* const> sources) {
    for (const detail::schema* source : sources) {
      if (const std::string cause = why_only_cpp(*source); !cause.empty()) throw std::runtime_error(cause);
      for (const detail::message_node& message : source->messages) types_.add(*message.value);
    }
    text_ = types_.declarations();
  }

  void add(const detail::schema& source, bool is_world) {
    const std::string name = source.is_set ? types_.claim_name("Packet") : function_name(source.messages[0]);
    text_ += "\nconst schemaOf" + name + " = new Uint8Array([\n" + compact_literal(source) + "]);\n";
    if (const auto hash = find_hash(source, "hash"))
      text_ += "\n/** The C++ `schema_hash`. */\nexport const hashOf" + name + " = 0x" + detail::hex_digits(*hash, 16) +
               "n;\n";
    for (const detail::message_node& message : source.messages) add_default(message);
    if (source.is_set)
      add_set(source, name);
    else
      add_codec(name, types_.name_of(*source.messages[0].value), types_.read(*source.messages[0].value),
                types_.write(*source.messages[0].value, "value", quoted(source.name)));
    if (is_world) add_receiver(*source.messages[0].value, name);
  }

  [[nodiscard]] std::string finish() const { return text_ + types_.declare_user_code(); }

 private:
  /// A struct's functions have its name, unless another schema has taken that.
  std::string function_name(const detail::message_node& message) {
    const bool is_struct = message.value->is_record();
    const std::string name = is_struct ? types_.name_of(*message.value) : "";
    return is_struct && taken_.insert(name).second ? name : types_.claim_name(message.name);
  }

  void add_default(const detail::message_node& message) {
    constexpr std::size_t most_values = std::size_t{1} << 20U;
    const std::string name = types_.name_of(*message.value);
    if (!message.value->is_record() || !with_default_.insert(name).second) return;
    detail::flat_values values;
    if (!flatten(*message.value, {}, values) || values.size() > most_values)
      throw std::runtime_error(detail::printable(message.name) + ": its default is too large");
    std::string numbers;
    for (const detail::flat_value next : values.from(0))
      detail::append_item(numbers, std::to_string(static_cast<std::int64_t>(next)) + 'n');
    text_ += "\n/** The values that the C++ type starts with. */\nexport function default" + name + "(): " + name +
             " {\n  return read" + name + "(bitflect.Reader.of(new BigInt64Array([" + numbers + "])));\n}\n";
  }

  void add_codec(const std::string& name, const std::string& type, const std::string& read, const std::string& write) {
    text_ += "\nconst codecOf" + name + " = new bitflect.Codec<" + type + ">(\n  schemaOf" + name +
             ",\n  (reader) => (" + read + "),\n  (writer, value) => { " + write + " },\n);\n";
    text_ += "\n/** Throws a `BitflectError` that names the member and the cause. */\nexport function decode" + name +
             "(packet: bitflect.Bytes, limits?: bitflect.Limits): " + type + " {\n  return codecOf" + name +
             ".decode(packet, limits);\n}\n";
    text_ += "\n/** Throws a `BitflectError` for a value that cannot be sent. */\nexport function encode" + name +
             "(value: " + type + "): Uint8Array<ArrayBuffer> {\n  return codecOf" + name + ".encode(value);\n}\n";
  }

  void add_set(const detail::schema& source, const std::string& name) {
    const std::string type = types_.claim_name("Message");
    std::string reads;
    std::string writes;
    text_ += "\nexport type " + type + " =";
    for (std::size_t id = 0; id < source.messages.size(); ++id) {
      const detail::message_node& message = source.messages[id];
      const std::string label = quoted(message.name);
      text_ += "\n  | { type: " + label + ", value: " + types_.name_of(*message.value) + " }";
      reads += "    () => ({ type: " + label + ", value: " + types_.read(*message.value) + " }),\n";
      writes += "      case " + label + ": writer.whole(" + std::to_string(id) + ", \"id\"); ";
      writes += types_.write(*message.value, "message.value", label) + " break;\n";
    }
    text_ += ";\n";
    add_codec(name, type + "[]", "reader.list(reader.whole(), () => reader.choice<" + type + ">([\n" + reads + "  ]))",
              "writer.list(value, \"packet\", (message) => {\n    switch (message.type) {\n" + writes +
                  "      default: writer.unknownMessage(message);\n    }\n  });");
  }

  void add_receiver(const node& world, const std::string& schema_name) {
    const member_node* const time = find_clock(world);
    const std::string name = types_.name_of(world);
    const std::string time_type = time != nullptr ? ", " + types_.name_of(*time->value) : "";
    const std::string read_time = time != nullptr ? ", (reader) => " + types_.read(*time->value) : "";
    std::string fields;
    std::string maps;
    for (const member_node& member : world.members) {
      if (!is_entity_map(member)) continue;
      const node& map = *member.value;
      const std::string type =
          "bitflect.EntityMap<" + types_.name_of(*map.key) + ", " + types_.name_of(*map.value) + time_type + '>';
      fields += "  " + key_of(member.name) + ": " + type + ";\n";
      maps += "        " + key_of(member.name) + ": new " + type + "(\n          (reader) => (" + types_.read(*map.key);
      maps += "), (reader) => (" + types_.read(*map.value) + ')' + read_time + "),\n";
    }
    text_ += "\n/** Keeps a client's copy of the world, from the packets of one `snapshot_sender`. */\nexport class " +
             types_.claim_name(name + "Receiver") + " extends bitflect.Receiver<" + name + ", " +
             (fields.empty() ? "Record<string, never>" : "{\n" + fields + '}') +
             "> {\n  /** Takes the server's model file, if it has one. */\n  constructor(model?: bitflect.Bytes) {\n"
             "    super({\n      schema: schemaOf" +
             schema_name + ",\n      model,\n      world: default" + name + "(),\n      readWorld: read" + name +
             ",\n      maps: {\n" + maps + "      },\n";
    if (time != nullptr)
      text_ += "      readTime: (reader, world) => { world" + access_to(time->name) + " = " +
               types_.read(*time->value) + "; },\n";
    text_ += "    });\n  }\n}\n";
  }

  std::string text_;
  type_table types_;
  std::set<std::string> taken_;
  std::set<std::string> with_default_;
};

}  // namespace
}  // namespace typescript

std::string generate_typescript(std::span<const detail::schema* const> sources, const std::string& sent_as) {
  const std::vector<const detail::schema*> worlds = worlds_among(sources, sent_as);
  typescript::module_writer module(sources);
  std::string names;
  for (const detail::schema* source : sources) {
    detail::append_item(names, typescript::quoted(source->name));
    module.add(*source, std::ranges::count(worlds, source) != 0);
  }
  return "// Generated by bitflect from the schema of " + names +
         ". Do not edit.\nimport * as bitflect from \"bitflect\";\n" + module.finish();
}

}  // namespace bitflect::tool
