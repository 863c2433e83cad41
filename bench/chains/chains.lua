-- Runs n rounds of map, filter and fold chains over 10,000 orders.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function map(xs, f)
  local results = {}
  for i = 1, #xs do results[i] = f(xs[i]) end
  return results
end

local function filter(xs, f)
  local kept = {}
  for i = 1, #xs do if f(xs[i]) then kept[#kept + 1] = xs[i] end end
  return kept
end

local function fold(xs, total, f)
  for i = 1, #xs do total = f(total, xs[i]) end
  return total
end

local n = tonumber(arg[1])
local orders, range, total = {}, {}, 0
for i = 1, 10000 do orders[i] = { customer = below(100), amount = below(500), paid = below(4) > 0 } end
for i = 1, 5000 do range[i] = i - 1 end
for round = 0, n - 1 do
  local amounts = map(filter(orders, function(o) return o.paid end), function(o) return o.amount + round % 3 end)
  local squares = filter(map(amounts, function(a) return a * a end), function(a) return a % 3 == 1 end)
  total = total + fold(squares, 0, function(sum, a) return (sum + a) % 1000003 end)
  for i = 2, #amounts do if amounts[i - 1] < amounts[i] then total = total + 1 end end
  local own = filter(orders, function(o) return o.customer == round % 100 end)
  total = total + fold(map(own, function(o) return o.amount end), 0, math.max)
  local sevens = filter(map(range, function(i) return i * round end), function(i) return i % 7 == 0 end)
  total = total + fold(sevens, 0, function(sum, i) return sum + i end) % 1000
end
print(string.format("%d", total))
