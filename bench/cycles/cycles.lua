-- Finds the import cycles in n projects of 2,000 modules by Tarjan's algorithm, and the longest build of each.
local MODULES = 2000
local min, max = math.min, math.max

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

-- Each group comes after those that it imports.
local function build_order(modules)
  local orders, open, stack, visited, groups = {}, {}, {}, 0, {}
  -- Gives the earliest open module that this one reaches.
  local function visit(id)
    local order, base = visited, #stack + 1
    visited, orders[id], open[id], stack[base] = visited + 1, order, true, id
    local low, imports = order, modules[id].imports
    for i = 1, #imports do
      local import = imports[i]
      local earlier = orders[import]
      if not earlier then
        low = min(low, visit(import))
      elseif open[import] then
        low = min(low, earlier)
      end
    end
    if low == order then
      local group = {}
      for i = #stack, base, -1 do
        local member = stack[i]
        group[#group + 1], open[member], stack[i] = member, false, nil
      end
      groups[#groups + 1] = group
    end
    return low
  end
  for id = 1, #modules do
    if not orders[id] then visit(id) end
  end
  return groups
end

local function longest_build(modules, groups)
  local finish, longest = {}, 0
  for id = 1, #modules do finish[id] = 0 end
  for _, group in ipairs(groups) do
    local start, cost = 0, 0
    for i = 1, #group do
      local module = modules[group[i]]
      local imports = module.imports
      cost = cost + module.cost
      for j = 1, #imports do start = max(start, finish[imports[j]]) end
    end
    for i = 1, #group do finish[group[i]] = start + cost end
    longest = max(longest, start + cost)
  end
  return longest
end

local cycles, time = 0, 0
for _ = 1, tonumber(arg[1]) do
  local modules = {}
  for id = 1, MODULES do
    local imports = {}
    for i = 1, below(6) do imports[i] = min(max(id + below(40) - 8, 1), MODULES) end
    modules[id] = { cost = 1 + below(100), imports = imports }
  end
  local groups = build_order(modules)
  for _, group in ipairs(groups) do
    if #group > 1 then cycles = cycles + 1 end
  end
  time = time + longest_build(modules, groups)
end
print(string.format("%d %d", cycles, time))
