-- Finds the game's packets in a datagram of ENet 1.3, as capture/enet_datagram.cpp does. It is the body of a function.

-- By a command's first byte: its size without data, and where the size of its data is.
local FORMS = {
  [0x01] = { name = "acknowledge", size = 8 },
  [0x82] = { name = "connect", size = 48 },
  [0x83] = { name = "verify connect", size = 44 },
  [0x84] = { name = "disconnect", size = 8 },
  [0x44] = { name = "disconnect", size = 8 },
  [0x85] = { name = "ping", size = 4 },
  [0x86] = { name = "reliable", size = 6, length_at = 4 },
  [0x07] = { name = "unreliable", size = 8, length_at = 6 },
  [0x88] = { name = "fragment", size = 24, length_at = 6, is_fragment = true },
  [0x49] = { name = "unsequenced", size = 8, length_at = 6 },
  [0x8a] = { name = "bandwidth limit", size = 12 },
  [0x8b] = { name = "throttle configure", size = 16 },
  [0x0c] = { name = "unreliable fragment", size = 24, length_at = 6, is_fragment = true, is_unreliable = true },
}
-- ENet gives a connection up after this long. Older fragments are of an earlier packet with the same numbers.
local MOST_SECONDS = 30

local enet = {}
local has_checksum, assemblies, joined

function enet.reset()
  has_checksum, assemblies, joined = false, {}, {}
end
enet.reset()

local function commands_in(tvb, with_checksum)
  local flags = tvb:len() > 0 and tvb(0, 1):uint() or 0
  local at, commands = (flags >= 0x80 and 4 or 2) + (with_checksum and 4 or 0), {}
  local is_compressed = flags % 0x80 >= 0x40
  if is_compressed or at >= tvb:len() then return nil end
  while at < tvb:len() do
    local form = FORMS[tvb(at, 1):uint()]
    if not form or at + form.size > tvb:len() then return nil end
    local length = form.length_at and tvb(at + form.length_at, 2):uint() or 0
    if at + form.size + length > tvb:len() then return nil end
    commands[#commands + 1] = { form = form, at = at, channel = tvb(at + 1, 1):uint(), length = length }
    at = at + form.size + length
  end
  return commands
end

-- The commands, or nil. Nothing says whether a host adds a checksum, so the form that last fitted is tried first.
function enet.commands(tvb)
  local commands = commands_in(tvb, has_checksum)
  if commands then return commands end
  commands = commands_in(tvb, not has_checksum)
  if commands then has_checksum = not has_checksum end
  return commands
end

-- Gives the whole packet as a string, if this fragment is the last to arrive.
local function add_fragment(tvb, pinfo, link, command)
  local function number(offset, size) return tvb(command.at + offset, size):uint() end
  local count, index, size = number(8, 4), number(12, 4), number(16, 4)
  if index >= count or command.length == 0 then return nil end
  local last_reliable = command.form.is_unreliable and number(2, 2) or -1
  local key = table.concat({ link, command.channel, last_reliable, number(4, 2), count, size }, " ")
  local open = assemblies[key]
  if not open or math.abs(pinfo.abs_ts - open.time) > MOST_SECONDS then open = { parts = {}, count = 0 } end
  assemblies[key], open.time = open, pinfo.abs_ts
  if not open.parts[index + 1] then open.count = open.count + 1 end
  open.parts[index + 1] = tvb:raw(command.at + command.form.size, command.length)
  if open.count < count then return nil end
  assemblies[key] = nil
  local whole = table.concat(open.parts)
  return #whole == size and whole or nil
end

-- The packet that a command carries or completes, as a Tvb; or nil. `link` names the sender and the receiver.
function enet.packet(tvb, pinfo, link, command)
  if command.length == 0 then return nil end
  if not command.form.is_fragment then return tvb(command.at + command.form.size, command.length):tvb() end
  -- Wireshark comes back to a frame whenever it is selected.
  local place = pinfo.number .. " " .. command.at
  if not pinfo.visited then joined[place] = add_fragment(tvb, pinfo, link, command) end
  return joined[place] and ByteArray.new(joined[place], true):tvb("Joined from ENet's fragments")
end

return enet
