-- Compiles n random formulas into trees of closures that share a counter, and calls each 200 times.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local reads = 0
local function compile(depth)
  if depth == 0 then
    local constant = below(10)
    if constant < 5 then return function() return constant end end
    return function(x)
      reads = reads + 1
      return x
    end
  end
  local left = compile(depth - 1)
  local right = compile(depth - 1)
  local kind = below(3)
  if kind == 0 then return function(x) return left(x) + right(x) end end
  if kind == 1 then return function(x) return left(x) * right(x) % 1009 end end
  return function(x) return left(right(x) % 1009) end
end

local n = tonumber(arg[1])
local total = 0
for _ = 1, n do
  local formula = compile(6)
  for x = 0, 199 do total = total + formula(x) end
end
print(string.format("%d %d", total, reads))
