// Writes the class that names a world's maps and their types. wire_receiver.cs has all that worlds share.
#include "csharp_receiver.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "client/schema_uses.hpp"
#include "tool/compact_literal.hpp"

namespace bitflect::tool::csharp {
namespace {

/// The game's own struct for a `snapshot_ack`, so that it can go into a message, or else the helper's.
std::string ack_name(const type_table& types) {
  const auto is_ack = [&](const named_type& type) {
    std::string members;
    for (const member_node& member : type.source->members) members += types.name_of(member) + ' ' + member.name + ';';
    return type.source->name == "snapshot_ack" && members == "ushort sequence;ulong missed;uint check;" &&
           type.fields == std::vector<std::string>{"Sequence", "Missed", "Check"};
  };
  const auto found = std::ranges::find_if(types.all(), is_ack);
  return found != types.all().end() ? found->name : "Wire.SnapshotAck";
}

/// An expression for the time that `bits` holds as a `bitflect_value`.
std::string time_from_bits(const member_node& time, const type_table& types) {
  return "unchecked((" + types.name_of(time) + ')' +
         (time.value->unchecked().is_whole() ? "bits)" : "BitConverter.Int64BitsToDouble(bits))");
}

}  // namespace

std::string why_no_receiver(const detail::schema& world) {
  for (const member_node& member : world.messages[0].value->members)
    if (detail::is_entity_map(member) && member.value->key->unchecked().is(kind::optional))
      return world.name + '.' + member.name +
             ": its key can be null, which a C# dictionary refuses, so it gets no receiver";
  return "";
}

void write_receiver(const detail::schema& world, type_table& types, payload_writer& payloads, source_text& out) {
  const detail::message_node& message = world.messages[0];
  const named_type& type = types.at(*message.value);
  const std::vector<member_node>& members = type.source->members;
  const member_node* const time = detail::find_clock(*type.source);
  const std::string name = types.claim_name(type.name + "Receiver");
  scope names(true);
  for (const char* taken :
       {name.c_str(), "Value", "Read", "LastError", "Ack", "WriteAck", "SetLimits", "ToJson", "Dispose"})
    names.claim(taken);
  names.claim(types.helper_name());
  names.claim(types.constants_name());

  out.line(
      "/// <summary>Keeps a client's copy of the world, from the packets of one <c>snapshot_sender</c>.</summary>");
  out.open("public sealed class " + name + " : Wire.Receiver<" + type.name + '>');
  std::vector<std::string> setup;
  std::vector<std::string> fills;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!detail::is_entity_map(members[i])) continue;
    const node& map = *members[i].value;
    std::string held = (time != nullptr ? "Wire.TimedMap<" : "Wire.EntityMap<") + types.name_of(*map.key);
    held += ", " + types.name_of(*map.value) + (time != nullptr ? ", " + types.name_of(*time) : "") + '>';
    const std::string property = names.claim(identifier(members[i].name));
    out.line(std::string("public ").append(held).append(" ").append(property).append(" { get; }"));
    payloads.start_member('"' + type.name + '.' + type.fields[i] + '"');
    std::string arguments = "this, " + payloads.sender(*map.key);
    arguments += ", " + payloads.sender(*map.value);
    // C# compares an array or a class by reference.
    const std::string key = types.name_of(*map.key);
    const std::string same = "(a, b) => " + types.same(*map.key, "a", "b");
    arguments += ", " + (types.is_collection(map)
                             ? "null"
                             : payloads.constant(
                                   std::string("Func<").append(key).append(", ").append(key).append(", bool>"), same));
    if (time != nullptr) arguments += ", bits => " + time_from_bits(*time, types);
    setup.push_back(std::string(property).append(" = new ").append(held).append("(").append(arguments).append(");"));
    const std::string field = "world." + type.fields[i];
    if (types.is_collection(map))
      setup.push_back(std::string(field).append(" = ").append(property).append(";"));
    else
      fills.push_back(std::string(property).append(".fill(ref ").append(field).append(");"));
  }
  const std::string ack = ack_name(types);
  out.line();
  out.line("/// <summary>Send it to the server in any message, as often as you like.</summary>");
  out.open("public " + ack + " Ack");
  out.open("get");
  out.line("Wire.SnapshotAck ack = ackValues();");
  out.line("return new " + ack + " { Sequence = ack.Sequence, Missed = ack.Missed, Check = ack.Check };");
  out.close();
  out.close();
  out.line();
  out.line(
      "/// <summary>Takes the server's model file, if it has one. Throws <c>ArgumentException</c> for a wrong "
      "one.</summary>");
  const auto truth = [](bool holds) { return std::string(holds ? "true" : "false"); };
  out.open("public " + name + "(byte[] model = null) : base(schema, model, isPacked: " + truth(message.packed) +
           ", hasPackedEntries: " + truth(detail::has_packed_entries(world)) + ')');
  out.line("world = " + payloads.constant("Func<" + type.name + '>', "() => " + type.name + ".Default") + "();");
  for (const std::string& statement : setup) out.line(statement);
  out.close();
  out.line();
  out.line("internal override void readGlobals(ref Wire.Stream serializer) => world.readGlobals(ref serializer);");
  if (time != nullptr)
    out.line("internal override void setTime(long bits) => world." +
             type.fields[static_cast<std::size_t>(time - members.data())] + " = " + time_from_bits(*time, types) + ';');
  if (!fills.empty()) {
    out.open("internal override void fillArrays()");
    for (const std::string& statement : fills) out.line(statement);
    out.close();
  }
  out.line();
  out.open("private static readonly byte[] schema =");
  out.lines(compact_literal(world));
  out.close(";");
  out.close();
}

}  // namespace bitflect::tool::csharp
