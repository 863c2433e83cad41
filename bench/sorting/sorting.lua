-- Sorts n integers and n floats, and n / 4 each of texts, records by key and records by comparison.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local n = tonumber(arg[1])
local function part(divisor) return math.floor(n / divisor) end
local numbers, floats, texts, sales, dearest = {}, {}, {}, {}, {}
for i = 1, n do numbers[i], floats[i] = below(1000000000), below(1000000) / 8 end
for i = 1, part(4) do
  texts[i] = "item" .. below(1000000)
  sales[i] = { price = below(10000), id = i - 1 }
  dearest[i] = sales[i]
end
table.sort(numbers)
table.sort(floats)
table.sort(texts)
table.sort(sales, function(a, b) return a.price < b.price or (a.price == b.price and a.id < b.id) end)
table.sort(dearest, function(a, b) return a.price > b.price or (a.price == b.price and a.id > b.id) end)
print(string.format("%d %.3f %s", numbers[part(2) + 1], floats[part(2) + 1], texts[part(8) + 1]))
print(string.format("%d %d", sales[part(8) + 1].id, dearest[part(16) + 1].id))
