-- Counts, looks up and removes n random integer keys in a large map, and in a small one.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function churn(steps, keys)
  local counts, found = {}, 0
  for _ = 1, steps do
    local key = below(keys)
    counts[key] = (counts[key] or 0) + 1
  end
  for _ = 1, steps do found = found + (counts[below(2 * keys)] or 0) end
  for step = 0, steps - 1 do
    local key = below(keys)
    if counts[key] then counts[key] = nil else counts[key] = step % 10 end
  end
  local size, sum = 0, 0
  for _, count in pairs(counts) do size, sum = size + 1, sum + count end
  print(string.format("%d %d %d", size, found, sum))
end

local n = tonumber(arg[1])
churn(n, math.floor(n / 2))
churn(n, 1000)
