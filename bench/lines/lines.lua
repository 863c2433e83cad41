-- Prints n lines of integers, floats and padded text.
local NAMES = { "oak", "birch", "willow", "fir" }

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local n = tonumber(arg[1])
local format, write = string.format, io.write
for i = 0, n - 1 do
  local value, kind = below(1000000), i % 4
  if kind == 0 then write(format("%d %d\n", i, value))
  elseif kind == 1 then write(format("%-8s|%9d|%04x\n", NAMES[value % 4 + 1], value, value % 65536))
  elseif kind == 2 then write(format("mean of %d: %.3f\n", i, value / 7))
  else write((2 * value + 1) / 8, "\n") end
end
