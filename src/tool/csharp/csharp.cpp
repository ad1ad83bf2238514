// Writes the C# file: its enums, its structs, the methods of messages and the helpers.
#include "csharp.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "csharp_qualify.hpp"
#include "csharp_receiver.hpp"
#include "csharp_struct.hpp"
#include "schema/formatting.hpp"
#include "tool/deltas/model_schema.hpp"

namespace bitflect::tool {
namespace csharp {
namespace {

constexpr const char* limit_parameters = "long maxDecodedBytes = Wire.Automatic, int maxDepth = Wire.MaxDepth";

const char* packed_literal(const detail::message_node& message) { return message.packed ? "true" : "false"; }

void write_enum(const named_type& type, source_text& out) {
  const node& source = *type.source;
  if (source.type == kind::flags) out.line("[System.Flags]");
  out.open("public enum " + type.name + " : " + integer_name(source));
  for (std::size_t i = 0; i < type.fields.size(); ++i)
    out.line(type.fields[i] + " = " + integer_literal(source, source.enumerators[i].value) + ',');
  out.close();
}

void write_ids(const detail::schema& source, const type_table& types, source_text& out) {
  if (source.messages.size() > 128) refuse(source.messages[128].name, "its id takes more than one byte");
  out.line("/// <summary>The byte that goes ahead of each message in a packet.</summary>");
  out.open("public enum " + types.set_name(source) + " : byte");
  scope names(false);
  for (const detail::message_node& message : source.messages) out.line(names.claim(identifier(message.name)) + ',');
  out.close();
}

void write_hash(const detail::schema& source, source_text& out) {
  const datum* const hash = source.document.find("hash");
  if (hash == nullptr || hash->text.size() != 16 ||
      hash->text.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    return;
  out.line("/// <summary>The C++ <c>schema_hash</c>.</summary>");
  out.line("public const ulong SchemaHash = 0x" + hash->text + ';');
  out.line();
}

/// `@` stands for the name of the struct, `$` for its method, and `#` for whether it is bit-packed.
void write_message_methods(const named_type& type, source_text& out) {
  const std::string pattern = std::string(R"cs(
public bool TryEncode(Span<byte> buffer, out int size) => TryEncode(buffer, out size, out _);

public bool TryEncode(Span<byte> buffer, out int size, out Wire.Error error, int maxDepth = Wire.MaxDepth)
{
    var serializer = Wire.Writer(buffer, isPacked: #, maxDepth);
    var value = this;
    value.$(ref serializer);
    size = Wire.Finish(ref serializer, "@", out error) ? (int)(serializer.Bit / 8) : 0;
    return !serializer.HasFailed;
}

/// <summary>Reads exactly one message. After a failure the value is as it was.</summary>
public bool TryDecode(ReadOnlySpan<byte> bytes) => TryDecode(bytes, out _);

public bool TryDecode(ReadOnlySpan<byte> bytes, out Wire.Error error,
    )cs") + limit_parameters + R"cs()
{
    var serializer = Wire.Reader(bytes, isPacked: #, maxDecodedBytes, maxDepth);
    var value = this;
    value.$(ref serializer);
    if (Wire.Finish(ref serializer, "@", out error)) this = value;
    return !serializer.HasFailed;
}
)cs";
  std::string text;
  for (const char c : pattern)
    text += c == '@'   ? type.name
            : c == '$' ? type.method
            : c == '#' ? packed_literal(*type.message)
                       : std::string(1, c);
  out.line();
  if (type.alone_in != nullptr) write_hash(*type.alone_in, out);
  out.lines(text);
}

void write_dispatch(const detail::schema& source, const type_table& types, source_text& out) {
  const std::string name = '"' + types.set_name(source) + '"';
  out.line("/// <summary>Gives each message to the handler, up to the first that is bad.</summary>");
  out.open(std::string(
               "public static bool TryDispatch(ReadOnlySpan<byte> packet, IHandler handler, out Wire.Error error, ") +
           limit_parameters + ')');
  out.line("var serializer = Wire.Reader(packet, isPacked: false, maxDecodedBytes, maxDepth);");
  out.open("while (!serializer.IsAtEnd && !serializer.HasFailed)");
  out.line("ulong id = Wire.Varint(ref serializer, 0, 32, " + name + ");");
  out.line("Wire.Check(ref serializer, id < " + std::to_string(source.messages.size()) + ", " + name +
           R"(, "has an unknown id");)");
  for (std::size_t id = 0; id < source.messages.size(); ++id) {
    const detail::message_node& message = source.messages[id];
    out.open("if (id == " + std::to_string(id) + ')');
    out.line("var message = default(" + types.name_of(*message.value) + ");");
    out.line(std::string("serializer.IsPacked = ") + packed_literal(message) + ';');
    out.line("message." + types.at(*message.value).method + "(ref serializer);");
    out.line("Wire.EndBits(ref serializer, false, " + name + ");");
    out.line("if (!serializer.HasFailed) handler.Handle(message);");
    out.close();
  }
  out.close();
  out.line("return Wire.Finish(ref serializer, " + name + ", out error);");
  out.close();
}

void write_set(const detail::schema& source, const type_table& types, source_text& out) {
  const std::string name = '"' + types.set_name(source) + '"';
  out.open("public static class " + types.set_name(source));
  write_hash(source, out);
  out.open("public interface IHandler");
  for (const detail::message_node& message : source.messages)
    out.line("void Handle(" + types.name_of(*message.value) + " message);");
  out.close();
  out.line();
  write_dispatch(source, types, out);
  for (std::size_t id = 0; id < source.messages.size(); ++id) {
    const detail::message_node& message = source.messages[id];
    out.line();
    out.line("/// <summary>Appends a message after the first <c>size</c> bytes, and adds to that.</summary>");
    out.open("public static bool TryWrite(Span<byte> packet, ref int size, " + types.name_of(*message.value) +
             " message, out Wire.Error error)");
    out.line(std::string("var serializer = Wire.Writer(packet.Slice(size), isPacked: ") + packed_literal(message) +
             ", Wire.MaxDepth);");
    out.line("Wire.Varint(ref serializer, " + std::to_string(id) + ", 32, " + name + ");");
    out.line("message." + types.at(*message.value).method + "(ref serializer);");
    out.line("if (Wire.Finish(ref serializer, " + name + ", out error)) size += (int)(serializer.Bit / 8);");
    out.line("return !serializer.HasFailed;");
    out.close();
  }
  out.close();
}

void write_choice(std::size_t size, source_text& out) {
  std::string parameters;
  for (std::size_t i = 0; i < size; ++i) detail::append_item(parameters, 'T' + std::to_string(i));
  out.line("    /// <summary>A variant: only the item with this index counts.</summary>");
  out.line("    public sealed class Choice<" + parameters + '>');
  out.lines("    {\n        public int Index;\n");
  for (std::size_t i = 0; i < size; ++i)
    out.line("        public T" + std::to_string(i) + " Item" + std::to_string(i) + ';');
  out.lines("    }\n\n");
}

void write_helpers(const type_table& types, bool has_receiver, source_text& out) {
  const auto add = [&](std::string_view file) {
    file.remove_prefix(file.find("\n{\n") + 3);
    out.lines(file.substr(0, file.rfind('}')));
  };
  out.line("public static class " + types.helper_name());
  out.line("{");
  for (const std::size_t size : types.choice_sizes()) write_choice(size, out);
  add(
#include "wire_common.cs.inc"
  );
  if (types.is_native()) {
    add(
#include "wire_stream.cs.inc"
    );
    add(
#include "wire_reals.cs.inc"
    );
    add(
#include "wire_containers.cs.inc"
    );
    if (has_receiver) {
      add(
#include "wire_receiver.cs.inc"
      );
    }
    if (types.has_delta_lists()) {
      add(
#include "wire_deltas.cs.inc"
      );
    }
  } else {
    add(
#include "wire_unity.cs.inc"
    );
  }
  out.line("}");
}

void check_dialects(std::span<const detail::schema* const> sources) {
  for (const detail::schema* source : sources) {
    if (source->format == nullptr) refuse(source->name, "it has no message");
    const std::string dialect(source->format->name);
    if (source->format != &detail::unity_format && (source->format == &source->declared_format || dialect != "native"))
      refuse(source->name, "C# needs a schema in the dialect native or unity::ngo, and this one is in " + dialect);
    if (source->format != sources[0]->format) refuse(source->name, "the schemas of one file need the same dialect");
  }
}

}  // namespace
}  // namespace csharp

std::string generate_csharp(std::span<const detail::schema* const> sources, const std::string& name_space,
                            const std::string& sent_as) {
  using namespace csharp;
  check_dialects(sources);
  std::vector<const detail::schema*> worlds = worlds_among(sources, sent_as);
  type_table types(sources);
  source_text out;
  std::string names;
  for (const detail::schema* source : sources) detail::append_item(names, escaped(datum::of(source->name)));
  out.line("// <auto-generated> by bitflect from the schema of " + names + ". Do not edit.");
  // A struct with a map may well be only a message.
  std::erase_if(worlds, [&](const detail::schema* world) {
    const std::string cause = why_no_receiver(*world);
    if (!cause.empty() && sent_as == "snapshots") throw std::runtime_error(detail::printable(cause));
    if (!cause.empty()) out.line("// " + escaped(datum::of(cause)) + '.');
    return !cause.empty();
  });
  if (!name_space.empty()) out.open("namespace " + namespace_name(name_space));
  // These are for their extension methods. Inside the namespace, they come before those of the game's outer ones.
  if (types.is_native()) out.lines("using global::System;\nusing global::System.Linq;\n\n");
  const std::size_t head_size = out.text().size();
  for (const detail::schema* source : sources)
    if (source->is_set) types.is_native() ? write_set(*source, types, out) : write_ids(*source, types, out);
  payload_writer payloads(*sources[0], types, out);
  for (const named_type& type : types.all()) {
    out.line();
    if (!type.source->is_record()) write_enum(type, out);
    if (!type.source->is_record() || type.is_engine_type) continue;
    open_struct(type, types, payloads, out);
    if (types.is_native() && type.message != nullptr) write_message_methods(type, out);
    if (std::ranges::any_of(worlds,
                            [&](const detail::schema* world) { return &types.at(*world->messages[0].value) == &type; }))
      write_globals_reader(type, types, payloads, out);
    out.close();
  }
  for (const detail::schema* world : worlds) {
    out.line();
    write_receiver(*world, types, payloads, out);
  }
  if (!payloads.constants().empty()) {
    out.line();
    out.open("internal static class " + types.constants_name());
    out.lines(payloads.constants());
    out.close();
  }
  out.line();
  write_helpers(types, !worlds.empty(), out);
  if (!name_space.empty()) out.close();
  const std::string_view body = std::string_view(out.text()).substr(head_size);
  return out.text().substr(0, head_size) + with_full_names(body, types.is_native(), types.helper_name());
}

}  // namespace bitflect::tool
