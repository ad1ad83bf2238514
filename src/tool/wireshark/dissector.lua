-- The fixed part of every dissector. The local `schema` comes before it; wireshark.cpp has its keys.
--
-- It needs only Lua 5.2, so whole numbers are Wireshark's UInt64, in two's complement where they have a sign. A
-- packet is first read into a list of items, and those are then added to Wireshark's tree.

local MOST_FIELDS = 20000
local MOST_VALUES = 200000
local MOST_DEPTH = 400
local SNAPSHOT_NOTE = "it is a snapshot, which needs its baseline; bitflect profile reads a capture of them"
local SNAPSHOT_HINT = "If this is a delta or a snapshot, it cannot be read without its baseline. "
  .. "To have snapshots recognised, generate the dissector with --model or --as snapshots."
local REPLACEMENT = "\239\191\189"

---------------------------------------------------------------------------------------------------------------- Numbers

local ZERO, ONE, ALL = UInt64.new(0), UInt64.new(1), UInt64.max()
local SIGN = ONE:lshift(63)

local function low_bits(count) return count == 0 and ZERO or ALL:rshift(64 - count) end
local function shifted_down(number, count) return count < 64 and number:rshift(count) or ZERO end
local function has_bit(number, place) return number:rshift(place):band(ONE) == ONE end
local function as_signed(number) return Int64.new(number) end
local function is_below(a, b, signed) return signed and a:bxor(SIGN) < b:bxor(SIGN) or not signed and a < b end
local function whole_text(number, signed) return tostring(signed and as_signed(number) or number) end

local function extended(number, bits)
  return bits > 0 and has_bit(number, bits - 1) and number:bor(low_bits(bits):bnot()) or number
end

local function is_finite(number) return number - number == 0 end
local function to_single(number) return (Struct.unpack("f", Struct.pack("f", number))) end

-- The shortest decimal that gives the same float, so that a filter can name it.
local function shortest_single(number)
  number = to_single(number)
  for digits = 1, is_finite(number) and 9 or 0 do
    local short = tonumber(string.format("%." .. digits .. "e", number))
    if to_single(short) == number then return short end
  end
  return number
end

------------------------------------------------------------------------------------------------------------------- Text

local function utf8_of(character)
  if character == 0 or character > 0x10ffff or (character >= 0xd800 and character < 0xe000) then return REPLACEMENT end
  if character < 0x80 then return string.char(character) end
  local text, room = "", 0x40
  repeat
    text = string.char(0x80 + character % 0x40) .. text
    character, room = math.floor(character / 0x40), math.floor(room / 2)
  until character < room
  return string.char(0x100 - 2 * room + character) .. text
end

-- The character of UTF-8 that starts at `at`, and its length; or nothing if it is not well-formed.
local function character_at(units, at)
  local first = units[at]
  if first < 0x80 then return first, 1 end
  local length = first >= 0xf0 and 4 or first >= 0xe0 and 3 or 2
  local character = first % 2 ^ (7 - length)
  for i = at + 1, at + length - 1 do
    if not units[i] or units[i] < 0x80 or units[i] >= 0xc0 then return end
    character = character * 0x40 + units[i] % 0x40
  end
  if
    first >= 0xc0
    and first < 0xf8
    and character >= ({ 0, 0x80, 0x800, 0x10000 })[length]
    and character <= 0x10ffff
    and (character < 0xd800 or character >= 0xe000)
  then
    return math.floor(character), length
  end
end

-- Gives the text as UTF-8, and whether it was well-formed.
local function text_of(units, unit_bits)
  local parts, at, is_sound = {}, 1, true
  while units[at] do
    local character, length = units[at], 1
    local following = units[at + 1] or 0
    if unit_bits == 8 then
      character, length = character_at(units, at)
    elseif
      unit_bits == 16
      and character >= 0xd800
      and character < 0xdc00
      and following >= 0xdc00
      and following < 0xe000
    then
      character, length = 0x10000 + (character - 0xd800) * 0x400 + following - 0xdc00, 2
    end
    is_sound = is_sound and character ~= nil
    parts[#parts + 1] = utf8_of(character or 0)
    at = at + (length or 1)
  end
  return table.concat(parts), is_sound
end

----------------------------------------------------------------------------------------------------------------- Fields

local protocol = Proto(schema.protocol, schema.protocol .. ", " .. schema.title)
local fields, taken = {}, {}

local function claim(parent, name)
  local path = parent .. "." .. (name == "" and "_" or name:gsub("[^A-Za-z0-9_]", "_"))
  while taken[path] do
    path = path .. "_"
  end
  taken[path] = true
  return path
end

local function new_field(type, path, label, ...)
  fields[#fields + 1] = ProtoField[type](path, label == "" and "_" or label, ...)
  return fields[#fields]
end

local function helper_field(type, parent, name, ...) return new_field(type, claim(parent, name), name, ...) end

-- A view has the fields for one place at which a node is used. Structs are shared where they hold themselves.
local view_of
local open_views, known_views = {}, {}

local function enum_view(node, path, label)
  local names, by_value = {}, {}
  for _, enumerator in ipairs(node.enumerators) do
    local number = as_signed(enumerator.value):tonumber()
    if number < 0 or number >= 2 ^ 31 then by_value = nil end
    if by_value then by_value[number] = by_value[number] or enumerator.name end
    names[tostring(enumerator.value)] = names[tostring(enumerator.value)] or enumerator.name
  end
  if by_value and next(by_value) then
    return { field = new_field("uint32", path, label, base.DEC, by_value), convert = UInt64.tonumber }
  end
  return { field = new_field("string", path, label), convert = function(number) return names[tostring(number)] end }
end

local function record_view(node, path, label, depth)
  local view = open_views[node] or (#fields > MOST_FIELDS and known_views[node])
  if view then return view end
  view =
    { field = path ~= schema.protocol and new_field("none", path, label) or nil, members = {}, flags = {}, steps = {} }
  open_views[node], known_views[node] = view, view
  local paths = {}
  for i, member in ipairs(node.members) do
    paths[i] = claim(path, member.name)
  end
  for i, member in ipairs(node.members) do
    if member.value then
      view.members[i] = view_of(member.value, paths[i], member.name, depth + 1)
      if member.owns_flag then view.flags[i] = helper_field("bool", paths[i], "present") end
    else
      view.members[i] = { field = new_field("bool", paths[i], member.name) }
    end
  end
  for _, step in ipairs(node.steps) do
    local is_word = step.kind == "word" or (step.kind == "flags" and not step.member)
    if step.name and (is_word or step.kind == "constant" or step.kind == "number" or step.kind == "size") then
      view.steps[step] = helper_field("uint64", path, step.name, is_word and base.HEX or base.DEC)
    end
  end
  if (node.flag_bits or 0) > 0 then view.word = helper_field("uint64", path, "flags", base.HEX) end
  open_views[node] = nil
  return view
end

local function leaf_view(node, path, label)
  if node.kind == "bool" then return { field = new_field("bool", path, label) } end
  if node.kind == "enum" or node.kind == "enumerator" then return enum_view(node, path, label) end
  if node.is_text then return { field = new_field("string", path, label) } end
  if node.kind == "opaque" then return { field = new_field("bytes", path, label) } end
  if node.is_real then
    return { field = new_field("double", path, label), convert = node.is_single and shortest_single or nil }
  end
  if node.kind == "flags" then
    local view = { field = new_field("uint64", path, label, base.HEX), flags = {} }
    for i, flag in ipairs(node.enumerators) do
      view.flags[i] = helper_field("bool", path, flag.name)
    end
    return view
  end
  if node.kind == "net_token" then
    return {
      field = new_field("none", path, label),
      value = { field = helper_field("uint64", path, "value") },
      authority = { field = helper_field("bool", path, "authority") },
    }
  end
  if node.components then
    local view = { field = new_field("none", path, label) }
    for i, name in ipairs(node.components) do
      view[i] = { field = helper_field("double", path, name), convert = node.is_single and shortest_single or nil }
    end
    return view
  end
  return {
    field = new_field(node.is_signed and "int64" or "uint64", path, label),
    convert = node.is_signed and as_signed or nil,
  }
end

local PASSES_VALUE_ON = { finite = true, utf8 = true, padded = true, placed = true, optional = true }

function view_of(node, path, label, depth)
  if depth > MOST_DEPTH then return { is_too_deep = true } end
  if PASSES_VALUE_ON[node.kind] then return view_of(node.value, path, label, depth + 1) end
  if node.members then return record_view(node, path, label, depth) end
  if node.kind == "forms" then
    local widest = node.alternatives[#node.alternatives]
    for _, form in ipairs(node.alternatives) do
      widest = form.is_signed and form or widest
    end
    return view_of(widest, path, label, depth + 1)
  end
  if node.kind == "choice" then
    local view = { field = new_field("none", path, label) }
    for i, held in ipairs(node.alternatives) do
      local name = held.members and held.name or tostring(i - 1)
      view[i] = view_of(held, claim(path, name), name, depth + 1)
    end
    view.index = { field = helper_field("uint32", path, "type") }
    return view
  end
  if node.is_text or not node.is_container then return leaf_view(node, path, label) end
  local view = { label = label }
  if node.is_bytes then
    view.field = new_field("bytes", path, label)
  elseif node.kind == "map" then
    view.key = view_of(node.key, claim(path, "key"), "key", depth + 1)
    view.value = view_of(node.value, claim(path, "value"), "value", depth + 1)
  else
    view.element = view_of(node.key or node.value, path, label, depth + 1)
  end
  if node.count then view.count = { field = helper_field("uint32", path, "count") } end
  return view
end

----------------------------------------------------------------------------------------------------- The reader's state

local input -- The packet as a string.
local at -- The position, in bits.
local stop -- Where the message, an extensible struct or a size ends.
local packed -- Otherwise each field takes whole bytes.
local path, items, values_left, depth, message_start
local head -- The bits that other rows hold for the current member: {number, first, last}.
local in_head -- While a value is read from its head: {number, bits}.
local outer_words, has_more

local function malformed(cause) error({ cause = cause }, 0) end
local function expect(holds, cause) return holds or malformed(cause) end
local function unreadable(cause, field) error({ cause = cause, is_unreadable = true, field = field }, 0) end

local function need(bits)
  if bits > stop - at then
    malformed(string.format("the input ends: %.0f bits are needed and %.0f are left", bits, stop - at))
  end
end

-- Up to 32 bits, as a Lua number.
local function take_small(bits, from_top)
  local number, done = 0, 0
  while done < bits do
    local offset = at % 8
    local piece = math.min(bits - done, 8 - offset)
    local byte = input:byte(math.floor(at / 8) + 1)
    if from_top then
      number = number * 2 ^ piece + math.floor(byte / 2 ^ (8 - offset - piece)) % 2 ^ piece
    else
      number = number + math.floor(byte / 2 ^ offset) % 2 ^ piece * 2 ^ done
    end
    done, at = done + piece, at + piece
  end
  return number
end

local function take_from_head(bits)
  expect(bits <= in_head.bits, "the value does not fit the bits of its word")
  in_head.bits = in_head.bits - bits
  local number = in_head.number
  if schema.highest_first then return shifted_down(number, in_head.bits):band(low_bits(bits)) end
  in_head.number = shifted_down(number, bits)
  return number:band(low_bits(bits))
end

-- It leaves it to the caller to check the bits that round the field up to a byte.
local function take_field(bits)
  if in_head then return take_from_head(bits) end
  if not packed then bits = math.ceil(bits / 8) * 8 end
  need(bits)
  local from_top = packed and schema.highest_first or false
  local low, high
  if from_top then
    high = take_small(math.max(bits - 32, 0), true)
    low = take_small(math.min(bits, 32), true)
  else
    low = take_small(math.min(bits, 32), false)
    high = take_small(math.max(bits - 32, 0), false)
  end
  local number = UInt64.new(low, high)
  if (schema.big_endian or false) ~= from_top and bits % 8 == 0 and bits > 8 then
    return UInt64.decode(number:encode(true), false):rshift(64 - bits)
  end
  return number
end

local function take(bits)
  local number = take_field(bits)
  if low_bits(bits) < number then malformed(tostring(number) .. " does not fit in " .. bits .. " bits") end
  return number
end

local function take_number(bits) return take(bits):tonumber() end

local function take_bool(bits)
  local number = take_field(bits)
  if ONE < number then malformed(tostring(number) .. " is not a bool") end
  return number == ONE
end

local function in_bits(work, ...)
  local was_packed = packed
  packed = true
  work(...)
  packed = was_packed
end

local function skip_to_byte()
  in_bits(function() expect(take((0 - at) % 8) == ZERO, "a padding bit is set") end)
end

local function skip_zeros(bits, bytes, ignores_reserved)
  while bits > 0 do
    expect(take(math.min(bits, 64)) == ZERO or ignores_reserved, "the padding to " .. bytes .. " bytes must be 0")
    bits = bits - 64
  end
end

local function skip_padding(unit, ignores_reserved)
  if unit ~= 0 then skip_zeros((message_start - at) % (8 * unit), unit, ignores_reserved) end
end

local function add_item(item)
  if in_head then
    item.first, item.last = head.first, head.last
  end
  items[#items + 1] = item
  return item
end

-- Adds a value that was read from bit `first` on. A view of nil hides it.
local function show(view, value, first, last)
  if not view then return end
  if view.convert then value = view.convert(value) end
  return add_item({ field = view.field, value = value, first = first, last = last or at })
end

-- Runs `work` inside a new item.
local function grouped(field, label, work, ...)
  local item, outer = add_item({ field = field, label = label, first = at, items = {} }), items
  items = item.items
  local number, size = work(...)
  items, item.last = outer, item.last or at
  return number, size
end

local function inside(step, work, ...)
  path[#path + 1] = step
  local number, size = work(...)
  path[#path] = nil
  return number, size
end

-- Adds a line such as "..1. .... = aim: present" to a word.
local function show_flag(word, width, place, text, field, is_set)
  local pattern = {}
  for i = width - 1, 0, -1 do
    pattern[#pattern + 1] = (i ~= place and "." or has_bit(word.value, place) and "1" or "0")
      .. (i % 4 == 0 and " " or "")
  end
  word.items = word.items or {}
  word.items[#word.items + 1] = {
    field = field,
    value = field and is_set,
    label = table.concat(pattern) .. "= " .. text,
    first = word.first,
    last = word.last,
  }
end

local function flag_text(member, is_set)
  return member.name .. ": " .. (member.value and (is_set and "present" or "absent") or tostring(is_set))
end

-- Adds a flag that is not part of a word.
local function show_lone_flag(field, member, is_set, first)
  add_item({ field = field, value = is_set, label = flag_text(member, is_set), first = first, last = at })
end

---------------------------------------------------------------------------------------------------------- Whole numbers

-- `readers[kind](node, view)` gives the value as conditions and selectors see it, and the size of a container.
local readers = {}

local function read(node, view)
  values_left, depth = values_left - 1, depth + 1
  if values_left < 0 then unreadable("the packet has more than " .. MOST_VALUES .. " values") end
  if depth > MOST_DEPTH or (view and view.is_too_deep) then unreadable("it is nested too deeply to show") end
  local number, size = readers[node.kind](node, view)
  depth = depth - 1
  return number, size
end

local function take_varint(bits, marks_low)
  local number = ZERO
  for shift = 0, 63, 7 do
    local byte = take_number(8)
    local group, has_next = byte % 128, byte >= 128
    if marks_low then
      group, has_next = math.floor(byte / 2), byte % 2 == 1
    end
    expect(
      shift + 7 < bits or (not has_next and group < 2 ^ (bits - shift)),
      "the varint does not fit in " .. bits .. " bits"
    )
    number = number:bor(UInt64.new(group):lshift(shift))
    if not has_next then
      expect(group ~= 0 or shift == 0 or schema.has_long_varints, "the varint is longer than it needs to be")
      break
    end
  end
  return number
end

-- Unreal's SerializeInt.
local function take_below(limit)
  local sure = 0
  while ONE < limit:rshift(sure) do
    sure = sure + 1
  end
  local number = take(sure)
  return number + ONE:lshift(sure) < limit and number:bor(take(1):lshift(sure)) or number
end

local codes = {}
function codes.integer(node) return take(node.bits) end
codes.range = codes.integer
function codes.varint(node) return take_varint(node.bits, node.marks_low) end
function codes.serialize_int(node) return take_below(node.most + ONE) end

function codes.net_guid(node)
  local id = take_varint(node.bits, true)
  expect(id ~= ONE, "net_guid 1 means an object with no id yet, whose path only a package map can read")
  return id
end

function codes.tag_index(node)
  if node.first_bits == 0 or node.first_bits >= node.bits then return take(node.bits) end
  local number = take(node.first_bits)
  if take(1) == ZERO then return number end
  local rest = take(node.bits - node.first_bits)
  expect(rest ~= ZERO, "the index is longer than it needs to be")
  return number:bor(rest:lshift(node.first_bits))
end

function codes.unity_packed(node)
  local size = node.bits / 8
  local tag_bits = size == 2 and 2 or size == 4 and 3 or 4
  local first = take_number(8)
  local length = first % 2 ^ tag_bits
  expect(
    length ~= 0 and (length <= size or first == size + 1),
    string.format("byte %.0f does not start a packed integer", first)
  )
  local number = take(8 * (length - 1))
  if length <= size then number = number:lshift(8):bor(UInt64.new(first)):rshift(tag_bits) end
  expect(
    length == 1 or shifted_down(number, 8 * (length - 1) - tag_bits) ~= ZERO,
    "the packed integer is longer than it needs to be"
  )
  return number
end

local function expect_between(number, bounds, signed)
  if is_below(number, bounds.least, signed) or is_below(bounds.most, number, signed) then
    malformed(
      whole_text(number, signed)
        .. " is outside the range "
        .. whole_text(bounds.least, signed)
        .. " to "
        .. whole_text(bounds.most, signed)
    )
  end
end

for kind, take_code in pairs(codes) do
  readers[kind] = function(node, view)
    local first = at
    local number = take_code(node)
    if node.has_zigzag then
      number = has_bit(number, 0) and number:rshift(1):bnot() or number:rshift(1)
    elseif node.has_sign_bit then
      number = extended(number, node.bits)
    elseif node.origin then
      number = number + node.origin
    end
    expect_between(number, node, node.is_signed)
    show(view, number, first)
    return number
  end
end

function readers.bool(node, view)
  local first = at
  local truth = take_bool(node.bits)
  show(view, truth, first)
  return truth and ONE or ZERO
end

function readers.enum(node, view)
  local first = at
  local code = take_field(node.bits)
  local enumerator = node.enumerators[code:tonumber() + 1]
    or malformed("code " .. tostring(code) .. " is not an enumerator of " .. node.name)
  show(view, enumerator.value, first)
  return enumerator.value
end

function readers.enumerator(node, view)
  local first = at
  local number = read(node.value) or ZERO
  for _, enumerator in ipairs(node.enumerators) do
    if enumerator.value == number then
      show(view, number, first)
      return number
    end
  end
  malformed(whole_text(number, node.is_signed) .. " is not an enumerator of " .. node.name)
end

function readers.flags(node, view)
  local first = at
  local code = take_field(node.bits)
  local mask, places = code, {}
  if not node.full_width then mask = ZERO end
  for place = 0, node.full_width and -1 or 63 do
    if has_bit(node.mask, place) then
      mask, code = mask:bor(code:band(ONE):lshift(place)), code:rshift(1)
    end
  end
  expect(
    (node.full_width and mask:band(node.mask:bnot()) or code) == ZERO,
    "a bit is set that is not a flag of " .. node.name
  )
  local width = 1
  for place = 0, 63 do
    places[tostring(ONE:lshift(place))] = place
    if has_bit(node.mask, place) then width = place + 1 end
  end
  local word = show(view, mask, first)
  for i, flag in ipairs(word and node.enumerators or {}) do
    local place = places[tostring(flag.value)]
    if place then show_flag(word, width, place, flag.name, view.flags[i], has_bit(mask, place)) end
  end
  return mask
end

function readers.net_token(_, view)
  grouped(view.field, nil, function()
    local first = at
    local id = take_varint(32, true)
    show(view.value, id, first)
    first = at
    show(view.authority, id ~= ZERO and take_bool(1), first)
  end)
end

------------------------------------------------------------------------------------------------------ Reals and vectors

local function take_float(bits) return (Struct.unpack(bits == 32 and "<f" or "<d", take(bits):encode(true))) end

local reals = {}
function reals.float(node) return take_float(node.bits) end
function reals.angle(node)
  return take_number(node.bits) * ((node.in_degrees and 360 or 2 * math.pi) / 2 ^ node.bits)
end
function reals.rotator_angle(node) return take(1) == ZERO and 0 or take_number(node.bits) * (360 / 2 ^ node.bits) end
function reals.scaled(node) return as_signed(read(node.value) or ZERO):tonumber() / node.factor end

function reals.half()
  local code = take_number(16)
  local exponent, fraction = math.floor(code / 1024) % 32, code % 1024
  local size = exponent == 0 and fraction * 2 ^ -24 or (1024 + fraction) * 2 ^ (exponent - 25)
  if exponent == 31 then size = fraction == 0 and math.huge or math.huge - math.huge end
  return code >= 0x8000 and -size or size
end

function reals.quantize(node)
  local code = take(node.bits)
  if node.last_code < code then
    malformed("code " .. tostring(code) .. " is beyond the last one, " .. tostring(node.last_code))
  end
  if code == ZERO then return node.lo end
  if code == node.last_code then return node.hi end
  return as_signed(code - node.codes_below):tonumber()
      * (code < node.codes_below and node.step_below or node.step_above)
    + node.middle
end

function reals.fixed_point(node) return to_single((take_number(node.bits) - 2 ^ (node.bits - 1)) * node.factor) end

for kind, take_real in pairs(reals) do
  readers[kind] = function(node, view)
    local first = at
    local number = take_real(node)
    show(view, number, first)
    return nil, number
  end
end

function readers.finite(node, view)
  local _, number = read(node.value, view)
  expect(is_finite(number or 0), tostring(number) .. " is not finite")
end

local function length_of(parts) return math.sqrt(parts[1] ^ 2 + parts[2] ^ 2 + parts[3] ^ 2) end

local function normalised(parts)
  local length = length_of(parts)
  return { parts[1] / length, parts[2] / length, parts[3] / length, parts[4] }
end

-- Components of `bits` bits each, counted from their middle.
local function components_in(code, bits, count)
  local reach, parts = 2 ^ (bits - 1) - 1, {}
  for i = 1, count do
    parts[i] = code:rshift((i - 1) * bits):band(low_bits(bits)):tonumber() - reach
    expect(parts[i] <= reach, "it is not of unit length")
  end
  return parts, reach
end

local vectors = {}

function vectors.unit_vector(node)
  local parts, reach = components_in(take(2 * node.bits), node.bits, 2)
  parts[3] = reach - math.abs(parts[1]) - math.abs(parts[2])
  local fold = math.min(parts[3], 0)
  for i = 1, 2 do
    parts[i] = parts[i] + (parts[i] < 0 and -fold or fold)
  end
  return normalised(parts)
end

function vectors.quaternion(node)
  local code = take(2 + 3 * node.bits)
  local parts, reach = components_in(code:rshift(2), node.bits, 3)
  local squares = parts[1] ^ 2 + parts[2] ^ 2 + parts[3] ^ 2
  expect(squares < 2 * reach ^ 2, "it is not of unit length")
  for i = 1, 3 do
    parts[i] = parts[i] * (1 / (reach * math.sqrt(2)))
  end
  table.insert(parts, code:lower() % 4 + 1, math.sqrt(1 - squares * (1 / (2 * reach ^ 2))))
  return parts
end

function vectors.net_quat(node)
  local parts = {}
  for i = 1, 3 do
    parts[i] = take_float(node.bits)
  end
  local squares = parts[1] ^ 2 + parts[2] ^ 2 + parts[3] ^ 2
  expect(is_finite(squares), "it is not of finite length")
  parts[4] = math.sqrt(math.max(1 - squares, 0))
  return squares > 1 and normalised(parts) or parts
end

function vectors.packed_vector(node)
  local parts = {}
  local function unscaled(code, scale) return (node.is_single and to_single(code) or code) / scale end
  if node.component_bits ~= 0 then
    local width = take_below(UInt64.new(node.component_bits)):tonumber() + 1
    for i = 1, 3 do
      parts[i] = unscaled(take_number(width + 1) - 2 ^ width, node.factor)
    end
    return parts
  end
  local header = take_number(7)
  local width = header % 64
  for i = 1, 3 do
    parts[i] = width == 0 and take_float(header == 0 and 32 or 64)
      or unscaled(as_signed(extended(take(width), width)):tonumber(), header >= 64 and node.factor or 1)
    expect(is_finite(node.is_single and to_single(parts[i]) or parts[i]), "a component is not finite")
  end
  return parts
end

for kind, take_vector in pairs(vectors) do
  readers[kind] = function(node, view)
    grouped(view.field, nil, function()
      local first = at
      for i, part in ipairs(take_vector(node)) do
        show(view[i], part, first)
      end
    end)
  end
end

------------------------------------------------------------------------------------------------------------- Containers

local function expect_count(node, count)
  if count > (node.limit or count) then
    malformed(string.format("count %.0f is over the limit of %.0f", count, node.limit))
  end
end

local function take_units(count, bits)
  need(count * bits)
  local units = {}
  for i = 1, count do
    units[i] = take_number(bits)
  end
  return units
end

-- The limit counts the units of the C++ string.
local function show_engine_text(node, view, units, first)
  local text = text_of(units, 16)
  local size = #units
  for i, unit in ipairs(units) do
    local ends_pair = unit >= 0xdc00 and unit < 0xe000 and math.floor((units[i - 1] or 0) / 0x400) == 0x36
    if node.unit_bits == 32 and ends_pair then size = size - 1 end
    if node.unit_bits == 8 and unit >= 0x80 then
      size = size + (unit >= 0x800 and (unit < 0xd800 or unit >= 0xe000) and 2 or 1)
    end
    if node.unit_bits ~= 16 and unit >= 0xd800 and unit < 0xe000 and not ends_pair then
      expect(unit < 0xdc00 and math.floor((units[i + 1] or 0) / 0x400) == 0x37, "the text has half of a surrogate pair")
    end
  end
  expect_count(node, size)
  show(view, text, first)
  return true, #units
end

function readers.unity_string(node, view)
  local first = at
  return show_engine_text(node, view, take_units(take_number(32), node.bits), first)
end

function readers.fstring(node, view)
  local first = at
  local length = take_number(32)
  local units = length < 2 ^ 31 and take_units(length, 8) or take_units(2 ^ 32 - length, 16)
  expect(length == 0 or table.remove(units) == 0, "the text has no terminator")
  return show_engine_text(node, view, units, first)
end

-- A text gives whether it is well-formed, in place of a number.
function readers.utf8(node, view)
  local is_sound, size = read(node.value, view)
  expect(is_sound ~= false, "the text is not UTF-8")
  return nil, size
end

function readers.opaque(node, view)
  unreadable(
    node.is_delta and "its elements are deltas, which only the program can read"
      or "only the program can read the codec of " .. node.name,
    view.field
  )
end

function readers.optional(node, view)
  if take_bool(1) then return read(node.value, view) end
end

local function read_field(node, view)
  need(8 * node.fixed_bytes)
  local outer_stop = stop
  stop = at + 8 * node.fixed_bytes
  local number, size = read(node.value, view)
  skip_zeros(stop - at, node.fixed_bytes, node.ignores_reserved)
  stop = outer_stop
  return number, size
end

function readers.padded(node, view)
  if node.fixed_bytes then return read_field(node, view) end
  skip_padding(node.bits, node.ignores_reserved)
  local number, size = read(node.value, view)
  skip_padding(node.padding_after, node.ignores_reserved)
  return number, size
end

function readers.placed(node, view)
  expect(
    head.number <= low_bits(node.head_bits),
    tostring(head.number) .. " does not fit in " .. node.head_bits .. " bits"
  )
  in_head = { number = head.number, bits = node.head_bits }
  local number, size = read(node.value, view)
  in_head = nil
  return number, size
end

-- A count or a selector, and the bits that hold it.
local function read_code(node)
  if node.kind == "placed" then return head.number, head.first, head.last end
  local first = at
  return node.kind == "integer" and take_field(node.bits) or read(node), first, at
end

local function alternative_for(node, code)
  for i, known in ipairs(node.codes) do
    if known == code then return i end
  end
  malformed("the selector " .. tostring(code) .. " is not one of those that are listed")
end

function readers.forms(node, view)
  local code, first, last = read_code(node.selector)
  if code >= node.direct then return read(node.alternatives[alternative_for(node, code)], view) end
  show(view, code, first, last)
  return code
end

function readers.choice(node, view)
  grouped(view.field, nil, function()
    local code, first, last = read_code(node.selector or { kind = "integer", bits = node.bits })
    local index = node.selector and alternative_for(node, code) or code:tonumber() + 1
    expect(node.alternatives[index], "type " .. tostring(code) .. " is not one of those that are listed")
    show(view.index, index - 1, first, last)
    read(node.alternatives[index], view[index])
  end)
end

local function expect_key_order(node, before, key)
  if type(before) ~= "userdata" or (before == key and node.repeats) then return end
  local signed = node.key.is_signed
  expect(
    before ~= key
      and (node.order ~= "ascending" or is_below(before, key, signed))
      and (node.order ~= "descending" or is_below(key, before, signed)),
    "the key is a duplicate or out of order"
  )
end

local function read_entry(node, view)
  local key = read(node.key, view.key)
  read(node.value, view.value)
  return key
end

local function read_element(node, view, index)
  local step = "[" .. index .. "]"
  if node.kind == "map" then return inside(step, grouped, nil, step, read_entry, node, view) end
  return inside(step, read, node.key or node.value, view and view.element)
end

-- Whether the input, which must be long enough, has `code` from bit `first` on.
local function has_at(first, code)
  local function bit_of(bytes, place)
    return math.floor(bytes:byte(math.floor(place / 8) + 1) / 2 ^ (schema.highest_first and 7 - place % 8 or place % 8))
      % 2
  end
  for i = 0, code.bits - 1 do
    if bit_of(input, first + i) ~= bit_of(code.bytes, i) then return false end
  end
  return true
end

-- Moves past what ends a list with `ended_by` or in `fixed_bytes`, if that comes next.
local function take_terminator(node)
  local start = at
  if node.value.members then
    local code = node[packed and "packed_terminator" or "aligned_terminator"]
    if not code or code.bits > stop - at or not has_at(at, code) then return false end
    at = at + code.bits
    return true
  end
  if node.count.ends_at == "zero" and stop - at < node.element_bits[packed and 2 or 1] then return true end
  if read(node.value) == node.terminator then return true end
  at = start
  return false
end

-- Calls `read_one(index)` for each element, and gives their number. A terminator is read again as it is found.
local function each_element(node, view, read_one)
  local ends_at = node.count and node.count.ends_at
  local count = node.limit
  if node.count and not ends_at then
    local code, first, last = read_code(node.count)
    count = code:tonumber()
    expect_count(node, count)
    if count * node.element_bits[packed and 2 or 1] > stop - at then
      malformed(string.format("count %.0f needs more than the %.0f bits that are left", count, stop - at))
    end
    show(view.count, math.min(count, 2 ^ 32 - 1), first, last)
  end
  local index, first = 0, at
  while ends_at or index < count do
    local start = at
    if ends_at == "input" and stop - at < 8 then break end
    if (ends_at == "terminator" or ends_at == "zero") and take_terminator(node) then break end
    if ends_at then expect_count(node, index + 1) end
    has_more = false
    read_one(index)
    index = index + 1
    expect(ends_at ~= "input" or at - start >= 8, "an element of a list that runs to the end takes less than a byte")
    if ends_at == "last_element" and not has_more then break end
  end
  if ends_at then show(view.count, index, first) end
  return index
end

local function read_text(node, view)
  local first, units = at, {}
  local size = each_element(node, view, function(index) units[index + 1] = take_number(node.value.bits) end)
  local text, is_sound = text_of(units, node.value.bits)
  show(view, text, first)
  return is_sound, size
end

local function read_bytes(node, view)
  local first, bytes = nil, {}
  local size = each_element(node, view, function(index)
    first = first or at
    bytes[index + 1] = string.char(take_number(8))
  end)
  if first then add_item({ field = view.field, bytes = table.concat(bytes), first = first }) end
  return nil, size
end

local function read_masked(node, view)
  local mask = read_code(node.selector)
  expect(mask <= low_bits(node.limit), "the mask " .. tostring(mask) .. " has more than " .. node.limit .. " bits")
  for index = 0, node.limit - 1 do
    if has_bit(mask, schema.highest_first and node.limit - 1 - index or index) then
      inside("[" .. index .. "]", read, node.value.value, view.element)
    end
  end
end

local function read_elements(node, view)
  local was_packed, last_key = packed, nil
  local size = each_element(node, view, function(index)
    packed = was_packed or node.is_bit_run or false
    local key = read_element(node, view, index)
    if node.key then expect_key_order(node, last_key, key) end
    last_key = key
  end)
  packed = was_packed
  if node.is_bit_run and not packed then skip_to_byte() end
  return nil, size
end

function readers.list(node, view)
  if node.is_text then return read_text(node, view) end
  if node.is_bytes then return read_bytes(node, view) end
  return grouped(nil, view.label, node.selector and read_masked or read_elements, node, view)
end
readers.array, readers.set, readers.map = readers.list, readers.list, readers.list

------------------------------------------------------------------------------------------------ Structs, by their steps

local function has_read(first, code)
  return code and at - first == code.bits and (not code.head or code.head == head.number) and has_at(first, code)
end

local function read_payload(member, view)
  if not member.value then
    expect(not member.echo or take_bool(schema.bool_bits), "the echo of a true bool is false")
    return ONE
  end
  local first = at
  local number, size = read(member.value, view)
  if type(number) ~= "userdata" then number = nil end
  if number and member.bit_field then expect_between(number, member.bit_field, member.value.is_signed) end
  expect(
    not (member.refuses_empty and size == 0)
      and not has_read(first, member[packed and "packed_default" or "aligned_default"]),
    "the payload holds a value that the writer leaves out"
  )
  return number or ZERO
end

-- The scope of a struct has its `node` and `view`; its `flags`; the `words` and their `places` in the packet, which
-- the steps with a cell fill; and as `outer` the words that the struct around it shows.

local function conditions_hold(scope, step)
  for _, condition in ipairs(step.conditions) do
    if (scope.flags[condition.flag].is_set or false) ~= (condition.wanted or false) then return false end
  end
  return true
end

local function travels(scope, step)
  return conditions_hold(scope, step) and (not step.flag or scope.flags[step.flag].is_set or false)
end

local function bits_at(scope, place)
  if place.flag then return scope.flags[place.flag].is_set and ONE or ZERO end
  local word = scope.words[place.word]
  if place.is_outer then word = scope.outer and scope.outer.words[scope.outer.first + place.word] end
  return (word or ZERO):rshift(place.shift):band(low_bits(place.width))
end

local function accepts(test, number)
  if test.how == "any_set" then return number ~= ZERO end
  if test.how == "has_bits" then return number:band(test.values[1]) == test.values[1] end
  for _, value in ipairs(test.values) do
    if number == value then return true end
  end
  return false
end

local function holds(scope, test)
  for _, operand in ipairs(test.operands) do
    if accepts(test, bits_at(scope, operand)) then return true end
  end
  return #test.operands == 0
end

local function head_of(scope, step, only_words)
  local number, shift = ZERO, 0
  for _, part in ipairs(step.head) do
    if not (part.is_given and only_words) then number = number:bor(bits_at(scope, part):lshift(shift)) end
    shift = shift + part.width
  end
  return number
end

local function expect_no_head(scope, step)
  local first_part = step.head and step.head[1]
  if not first_part or first_part.is_given or step.may_be_set_if_absent then return end
  expect(head_of(scope, step, true) == ZERO, "it is absent, so its bits must be 0")
end

-- The bits of the packet that hold the start of a step's head.
local function place_of_head(scope, step)
  local first_part = step.head[1]
  local place = scope.flags[first_part.flag] or (not first_part.is_outer and scope.places[first_part.word])
  return place and place.first or at, place and place.last or at
end

-- `word` is the item of the word that holds the flag at bit `shift`, or nil if the flag travels alone or not at all.
local function set_flag(scope, flag, is_set, first, word, width, shift)
  local known = scope.node.flags[flag]
  local member, field = scope.node.members[known.owner] or known, scope.view.flags[known.owner]
  scope.flags[flag] = { is_set = is_set, first = first, last = at }
  if word then
    show_flag(word, width, shift, flag_text(member, is_set), field, is_set)
  elseif field then
    show_lone_flag(field, member, is_set, first)
  end
end

-- `step_readers[kind](scope, step)` reads one step.
local step_readers = {}

function step_readers.flags(scope, step)
  if not conditions_hold(scope, step) then return end
  if scope.node.extensible and at == stop then
    scope.flags[step.flag].is_missing = true
    return
  end
  local first = at
  local code = take_field(step.bits)
  local spare = step.is_reversed and step.bits - step.flag_count or 0
  if code:band((spare < 64 and low_bits(step.flag_count):lshift(spare) or ZERO):bnot()) ~= ZERO then
    malformed(
      step.member and tostring(code) .. " is not a bool"
        or step.name and "a reserved bit is set"
        or "a flag is set beyond the " .. scope.node.word_flags .. " that the type has"
    )
  end
  local field = scope.view.steps[step] or scope.view.word
  local word = not step.member and add_item({ field = field, value = code, first = first, last = at })
  for k = 0, step.flag_count - 1 do
    local shift = step.is_reversed and step.bits - 1 - k or k
    set_flag(scope, step.flag + k, has_bit(code, shift) ~= has_bit(step.inverted, k), first, word, step.bits, shift)
  end
end

local function take_word(step)
  local number, width = ZERO, step.bits / step.parts
  for k = 0, step.parts - 1 do
    local part = take(width):lshift(schema.highest_first and step.bits - (k + 1) * width or k * width)
    number = number:bor(part)
    if part:band(step.continued) == ZERO then
      expect(not schema.canonical or k == 0 or part ~= ZERO, "the word is longer than it needs to be")
      break
    end
  end
  expect(step.ignores_reserved or number:band(step.used:bnot()) == ZERO, "a reserved bit is set")
  return number
end

local function keep(scope, step, number, first)
  scope.words[step.cell], scope.places[step.cell] = number, { first = first, last = at }
end

-- A word that its conditions leave out counts as all zeros.
function step_readers.word(scope, step)
  local first, is_present = at, conditions_hold(scope, step)
  local number = is_present and take_word(step) or ZERO
  local item = is_present and show({ field = scope.view.steps[step] }, number, first)
  keep(scope, step, number, first)
  local k = 0
  for shift = 0, step.bits - 1 do
    local is_set = has_bit(number, shift)
    if has_bit(step.flag_mask, shift) then
      set_flag(scope, step.flag + k, is_set ~= has_bit(step.inverted, k), first, item, step.bits, shift)
      k = k + 1
    elseif has_bit(step.more_mask, shift) then
      set_flag(scope, step.more_flag, is_set ~= (step.is_more_inverted or false), first, item, step.bits, shift)
    end
  end
end

function step_readers.constant(scope, step)
  if not conditions_hold(scope, step) then return expect_no_head(scope, step) end
  if (scope.node.extensible and at == stop) or not holds(scope, step.test) then return end
  local first, last = at, nil
  if step.bytes then
    for i = 1, #step.bytes do
      expect(
        take_number(8) == step.bytes:byte(i) or step.ignores_reserved,
        "its byte " .. (i - 1) .. " must be " .. step.bytes:byte(i)
      )
    end
    add_item({ label = step.name, first = first, last = at })
    return
  end
  if step.head[1] then
    first, last = place_of_head(scope, step)
  end
  local found = step.head[1] and head_of(scope, step) or take(step.bits)
  expect(
    found == step.constant or step.ignores_reserved,
    "it must be " .. tostring(step.constant) .. ", not " .. tostring(found)
  )
  show({ field = scope.view.steps[step] }, found, first, last)
end

function step_readers.number(scope, step)
  if not conditions_hold(scope, step) then return end
  local first = at
  keep(scope, step, read(step.number), first)
  show({ field = scope.view.steps[step] }, scope.words[step.cell], first)
end
step_readers.size = step_readers.number

function step_readers.padding(scope, step)
  if conditions_hold(scope, step) then skip_padding(step.unit, step.ignores_reserved) end
end

function step_readers.size_start(scope, step) scope.sizes[step.cell] = { start = at } end

function step_readers.size_bound(scope, step)
  if not conditions_hold(scope, step) then return end
  local size, bytes = scope.sizes[step.cell], scope.words[step.cell]:tonumber() * step.unit
  local last = size.start + 8 * bytes
  expect(last >= at and last <= stop, string.format("the size is %.0f bytes, which does not suit the input", bytes))
  size.outer_stop, stop = stop, last
end

function step_readers.size_end(scope, step)
  if not conditions_hold(scope, step) then return end
  local size, bytes = scope.sizes[step.cell], scope.words[step.cell]:tonumber() * step.unit
  expect(at == stop, string.format("the size is %.0f bytes, but its rows take %.0f", bytes, (at - size.start) / 8))
  stop = size.outer_stop
end

function step_readers.test(scope, step)
  set_flag(scope, step.flag, conditions_hold(scope, step) and holds(scope, step.test), at)
end
step_readers.shared_flag = step_readers.test

function step_readers.selector_flag(scope, step)
  set_flag(scope, step.flag, conditions_hold(scope, step) and head_of(scope, step) ~= ZERO, at)
end

function step_readers.need(scope, step)
  local is_set = travels(scope, step) and (not step.head[1] or head_of(scope, step) ~= ZERO)
  expect(not is_set or holds(scope, step.test), "it must be absent or 0, as it needs " .. step.needed)
end

function step_readers.more_start() end

function step_readers.more_end(scope, step) has_more = travels(scope, step) end

local function read_present_member(scope, step, member, view)
  if step.head and step.head[1] then
    local first, last = place_of_head(scope, step)
    head = { number = head_of(scope, step), first = first, last = last }
  end
  local first = at
  if step.child_cells then outer_words = { words = scope.words, first = step.child_cells } end
  local number = read_payload(member, view)
  outer_words = scope.outer
  if not step.cell then return end
  keep(scope, step, number, first)
  scope.words[step.cell + 1] = ONE
end

local function skip(bits)
  need(bits)
  at = at + bits
end

-- A member beyond the end of an extensible struct is one that the writer did not know.
function step_readers.payload(scope, step)
  local member, view = scope.node.members[step.member], scope.view.members[step.member]
  local flag, is_present = step.flag and scope.flags[step.flag] or {}, travels(scope, step)
  local is_at_end = scope.node.extensible and scope.member_start == stop
  skip(member.padding)
  if flag.is_missing or (is_at_end and is_present and not member.may_be_empty) then return end
  if not member.value then show(view, is_present, flag.first or at, flag.last) end
  if is_present then return read_present_member(scope, step, member, view) end
  expect_no_head(scope, step)
  expect(
    not (schema.canonical and member.owns_flag and flag.is_set),
    "its flag is set although when or unless leaves it out"
  )
end

local function read_steps(node, view)
  local scope = { node = node, view = view, flags = {}, words = {}, places = {}, sizes = {} }
  scope.outer, scope.member_start = outer_words, at
  for i in ipairs(node.flags) do
    scope.flags[i] = {}
  end
  for _, step in ipairs(node.steps) do
    local name = step.member and node.members[step.member].name or step.name
    inside(name and "." .. name or "", step_readers[step.kind], scope, step)
    if step.kind ~= "flags" then scope.member_start = at end
  end
end

local function read_extensible(node, view)
  local length = take_varint(node.length_bits):tonumber()
  need(length)
  local outer_stop = stop
  stop = at + length
  in_bits(read_steps, node, view)
  if at ~= stop then add_item({ label = "Members that this schema does not know", first = at, last = stop }) end
  at, stop = stop, outer_stop
  if not packed then skip_to_byte() end
end

local function read_record(node, view)
  if node.extensible then return read_extensible(node, view) end
  read_steps(node, view)
  skip(node.padding_after)
end

function readers.struct(node, view)
  values_left = values_left - #node.members
  if view.field then
    grouped(view.field, nil, read_record, node, view)
  else
    read_record(node, view)
  end
end
readers.memcpy = readers.struct

---------------------------------------------------------------------------------------------------------------- Packets

-- The table has the index of a node where it means the node, and 64-bit numbers as {hex = digits}.
local function link(part)
  for key, value in pairs(part) do
    if type(value) == "table" then
      part[key] = value.node and schema.nodes[value.node] or value.hex and UInt64.fromhex(value.hex) or link(value)
    end
  end
  return part
end
for _, node in ipairs(schema.nodes) do
  link(node)
end
link(schema.messages)

local paths = {}
for i, message in ipairs(schema.messages) do
  paths[i] = schema.is_set and claim(schema.protocol, message.name)
    or message.value.members and schema.protocol
    or claim(schema.protocol, "value")
end
for i, message in ipairs(schema.messages) do
  message.view = view_of(message.value, paths[i], message.name, 0)
end
local message_field = schema.is_set and helper_field("string", schema.protocol, "message")
local snapshot_field = schema.snapshots and helper_field("string", schema.protocol, "snapshot")
local rest_field = helper_field("bytes", schema.protocol, "unread")
protocol.fields = fields

local malformed_note =
  ProtoExpert.new(claim(schema.protocol, "malformed"), "Malformed", expert.group.MALFORMED, expert.severity.ERROR)
local unread_note =
  ProtoExpert.new(claim(schema.protocol, "undecoded"), "Not decoded", expert.group.UNDECODED, expert.severity.NOTE)
protocol.experts = { malformed_note, unread_note }

local function read_message(message)
  path, packed, message_start = { message.name }, message.is_packed or false, at
  read(message.value, message.view)
  skip_to_byte()
end

local function read_packet(names)
  skip(8 * schema.skip)
  if not schema.is_set then
    names[1] = schema.messages[1].name
    read_message(schema.messages[1])
    expect(at == stop, string.format("%.0f bytes are left over after the message", (stop - at) / 8))
  end
  while at ~= stop do
    path, packed = {}, false
    local first = at
    local id = take_varint(32):tonumber()
    local message = schema.messages[id + 1] or malformed(string.format("message id %.0f is unknown", id))
    names[#names + 1] = message.name
    show({ field = message_field }, message.name, first)
    read_message(message)
  end
end

local function add_to_tree(tree, tvb, list)
  for _, item in ipairs(list) do
    local first = math.floor(item.first / 8)
    local last = item.last or at
    local range = tvb(first, last > item.first and math.ceil(last / 8) - first or 0)
    local added
    if item.bytes then
      -- Wireshark takes the size of the value from its range, so that is not rounded up to the last bit.
      added = tree:add(item.field, tvb(math.min(first, tvb:len() - #item.bytes), #item.bytes), item.bytes)
    elseif item.value ~= nil then
      added = tree:add(item.field, range, item.value)
    elseif item.field then
      added = tree:add(item.field, range)
    else
      added = tree:add(range, item.label)
    end
    if item.label then added:set_text(item.label) end
    if item.items then add_to_tree(added, tvb, item.items) end
  end
end

-- Gives whether the packet is malformed.
local function report(problem, tree, tvb)
  if type(problem) ~= "table" then
    problem = { cause = "the schema does not fit this dissector", is_unreadable = true }
  end
  local place = table.concat(path)
  local text = (place == "" and "" or place .. ": ") .. problem.cause
  if tvb:len() < tvb:reported_len() and not problem.is_unreadable then
    problem.is_unreadable, text = true, text .. "; the capture holds only a part of the packet"
  end
  if math.floor(at / 8) < tvb:len() then tree:add(problem.field or rest_field, tvb(math.floor(at / 8))) end
  if problem.is_unreadable then
    tree:add_proto_expert_info(unread_note, text)
    return false
  end
  tree:add_proto_expert_info(malformed_note, text)
  if schema.snapshots then
    tree:add(SNAPSHOT_HINT):set_generated()
  end
  return true
end

-- Only a snapshot with no baseline names its schema. For each link, this has the number of the first frame that did.
local first_snapshots = {}
function protocol.init()
  first_snapshots = {}
  if schema.enet then schema.enet.reset() end
end

local function link_of(pinfo)
  return string.format("%s %d %s %d", tostring(pinfo.src), pinfo.src_port, tostring(pinfo.dst), pinfo.dst_port)
end

-- The kind of snapshot that the packet is, or nil. `is_message` says that it can also be read as a whole message.
local function snapshot_kind(pinfo, ends, is_message)
  local facts, packet = schema.snapshots, input:sub(schema.skip + 1)
  if not facts or #packet <= facts.check_bytes then return nil end
  local header = packet:sub(facts.check_bytes + 1)
  if header:sub(1, #facts.opening_mark) == facts.opening_mark then
    first_snapshots[ends] = math.min(first_snapshots[ends] or pinfo.number, pinfo.number)
    return "opening"
  end
  local follows_opening = pinfo.number >= (first_snapshots[ends] or math.huge)
  -- Two bytes may match by chance, so this mark counts only where nothing else explains the packet.
  local has_old_mark = packet:sub(1, #facts.version_1_mark) == facts.version_1_mark
  if has_old_mark and not follows_opening and (facts.are_all or not is_message) then return "version 1" end
  if not follows_opening and not facts.are_all then return nil end
  -- The header starts with the bit 1, the bits 01, or the bits 00.
  if header:byte(1) >= 0x80 then return "reliable" end
  if header:byte(1) >= 0x40 then return "delta" end
  if header:byte(1) == facts.opening_mark:byte(1) then return "opening" end
  return nil
end

-- Gives the packet's summary.
local function dissect_packet(tvb, pinfo, tree, ends)
  local names, list = {}, {}
  input, stop, items = tvb:raw(), 8 * tvb:len(), list
  at, path, values_left, depth, head, in_head, outer_words = 0, {}, MOST_VALUES, 0, { number = ZERO }, nil, nil
  local is_good, problem = pcall(read_packet, names)
  local kind = snapshot_kind(pinfo, ends, is_good)
  if kind then
    names = { string.format("Snapshot of %s (%s)", schema.messages[1].name, kind) }
    at, path = 8 * schema.skip, {}
    list = { { field = snapshot_field, value = kind, first = at, last = stop } }
    is_good, problem = false, { cause = SNAPSHOT_NOTE, is_unreadable = true }
  end
  add_to_tree(tree, tvb, list)
  local is_malformed = not is_good and report(problem, tree, tvb)
  return table.concat(names, ", ") .. (is_malformed and " [Malformed]" or "")
end

local function is_on_channel(command)
  return command.form.length_at and (schema.channel or command.channel) == command.channel
end

local function dissect_enet(tvb, pinfo, tree, commands)
  if not commands then
    tree:add_proto_expert_info(unread_note, "the datagram is compressed, cut short or not of ENet 1.3")
    return "Not read as ENet"
  end
  local summaries, ends = {}, link_of(pinfo)
  for i, command in ipairs(commands) do
    summaries[i] = "ENet " .. command.form.name
    local channel = command.form.length_at and ", channel " .. command.channel or ""
    tree:add(tvb(command.at, command.form.size), summaries[i] .. channel)
    local packet = is_on_channel(command) and schema.enet.packet(tvb, pinfo, ends, command)
    if packet then summaries[i] = dissect_packet(packet, pinfo, tree, ends .. channel) end
  end
  return table.concat(summaries, ", ")
end

local function has_own_channel(commands)
  for _, command in ipairs(commands or {}) do
    if is_on_channel(command) then return true end
  end
  return false
end

-- Wireshark keeps one dissector for a port. So ours pass on to the one before them what is for another direction or
-- channel. All scripts see the same `package.loaded`.
local udp_ports = DissectorTable.get("udp.port")
local port_mark = "bitflect on port " .. tostring(schema.port)
local earlier = schema.port and package.loaded[port_mark] and udp_ports:get_dissector(schema.port)

function protocol.dissector(tvb, pinfo, root)
  if schema.direction and schema.port ~= (schema.direction == "to" and pinfo.dst_port or pinfo.src_port) then
    return earlier and earlier:call(tvb, pinfo, root) or 0
  end
  local commands = schema.enet and schema.enet.commands(tvb)
  if earlier and schema.channel then
    earlier:call(tvb, pinfo, root)
    if not has_own_channel(commands) then return tvb:len() end
  end
  local tree = root:add(protocol, tvb())
  pinfo.cols.protocol = schema.protocol:upper()
  if schema.enet then
    pinfo.cols.info = dissect_enet(tvb, pinfo, tree, commands)
  else
    pinfo.cols.info = dissect_packet(tvb, pinfo, tree, link_of(pinfo))
  end
  return tvb:len()
end

udp_ports:add_for_decode_as(protocol)
DissectorTable.get("tcp.port"):add_for_decode_as(protocol)
if schema.port then
  udp_ports:add(schema.port, protocol)
  package.loaded[port_mark] = true
end
