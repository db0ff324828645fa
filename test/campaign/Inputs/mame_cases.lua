-- Runs single instructions on MAME's TMS320C26 core, for mame.py.
--
-- The core spins through a few program addresses, whose words come from the taps below. Fetching the
-- word at START sets the next case up, and fetching one at an end records it.
local START, CODE, NEXT, TAKEN = 0x100, 0x101, 0x104, 0x110
local NOP, BRANCH = 0x5500, 0xFF80
local REGISTERS = {"ACC", "P", "T", "STR0", "STR1", "AR0", "AR1", "AR2", "AR3", "AR4", "AR5", "AR6",
                   "AR7", "STK7", "STK6", "STK5", "STK4", "STK3", "STK2", "STK1", "STK0"}

local dsp = manager.machine.devices[":dsp"]
local lines, out = io.lines("cases.txt"), io.open("results.txt", "w")
local code, memory, writes
local is_done = false

-- A line has the registers, three words of code, and then (space, address, word) for each read.
local function start_case()
  local line = lines()
  if not line then
    is_done = true
    out:close()
    return manager.machine:exit()
  end
  local numbers = {}
  for word in line:gmatch("%d+") do numbers[#numbers + 1] = math.tointeger(word) end
  for i, name in ipairs(REGISTERS) do dsp.state[name].value = numbers[i] end
  code, memory, writes = {table.unpack(numbers, #REGISTERS + 1, #REGISTERS + 3)}, {}, {}
  for i = #numbers - 2, #REGISTERS + 4, -3 do memory[numbers[i] << 16 | numbers[i + 1]] = numbers[i + 2] end
end

local function end_case(address)
  local numbers = {address}
  for _, name in ipairs(REGISTERS) do numbers[#numbers + 1] = dsp.state[name].value end
  out:write(table.concat(numbers, " "), " ", table.concat(writes, " "), "\n")
  code = nil
end

local function fetch(address)
  if address == START and not code and not is_done then
    start_case()
  elseif (address == NEXT or address == TAKEN) and code then
    end_case(address)
  elseif code and address >= CODE and address < NEXT then
    return code[address - CODE + 1]
  elseif code then
    return memory[1 << 16 | address] or NOP
  end
  if address == START then return NOP end
  -- From anywhere else, the way leads back to START.
  return address & 1 == 0 and BRANCH or START
end

taps = {}
for space, name in pairs({[0] = "data", "program", "io"}) do
  local bus = dsp.spaces[name]
  taps[#taps + 1] = bus:install_read_tap(0, bus.address_mask, "read", function(address)
    if space == 1 then return fetch(address) end
    return code and memory[space << 16 | address] or 0
  end)
  taps[#taps + 1] = bus:install_write_tap(0, bus.address_mask, "write", function(address, word)
    if code then
      memory[space << 16 | address] = word
      writes[#writes + 1] = table.concat({space, address, word}, " ")
    end
  end)
end
