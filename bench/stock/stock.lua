-- Parses n stock records from CSV, prices them by a list of rules, and prints them in order with subtotals.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function bulk_discount(least, percent)
  return function(item, cents) return item.count >= least and cents - math.floor(cents * percent / 100) or cents end
end

local function surcharge(prefix, extra)
  return function(item, cents) return item.product:sub(1, #prefix) == prefix and cents + extra or cents end
end

local function parse_item(line)
  local depot, product, count, cents = line:match("^([^,]*),%s*([^,]-)%s*,(%d+),(%d+)$")
  return depot and { depot = depot:upper(), product = product, count = tonumber(count), cents = tonumber(cents) }
end

local function before(a, b)
  if a.depot ~= b.depot then return a.depot < b.depot end
  if a.product ~= b.product then return a.product < b.product end
  if a.count ~= b.count then return a.count < b.count end
  return a.cents < b.cents
end

local function money(cents) return string.format("%d.%02d", math.floor(cents / 100), cents % 100) end

local n = tonumber(arg[1])
local depots = { "north", "south", "harbour", "airport", "centre" }
local kinds = { "bolt", "glass", "hinge", "paint", "plank", "rope" }
local lines = { "depot,product,count,cents\n" }
for i = 1, n do
  local depot, kind = depots[below(5) + 1], kinds[below(6) + 1]
  lines[i + 1] = string.format("%s, %s-%d ,%d,%d\n", depot, kind, below(5000), below(200), below(9000))
end
local rules = { surcharge("glass", 250), bulk_discount(50, 5), bulk_discount(150, 10) }
local items, totals, names = {}, {}, {}
for line in table.concat(lines):gmatch("[^\n]+") do
  local item = parse_item(line)
  if item and item.count > 0 then items[#items + 1] = item end
end
table.sort(items, before)
for _, item in ipairs(items) do
  local cents = item.cents * item.count
  for _, rule in ipairs(rules) do cents = rule(item, cents) end
  if not totals[item.depot] then names[#names + 1] = item.depot end
  totals[item.depot] = (totals[item.depot] or 0) + cents
  io.write(string.format("%-8s%-12s%4d%10s\n", item.depot, item.product, item.count, money(cents)))
end
for _, depot in ipairs(names) do print(depot .. ": " .. money(totals[depot])) end
