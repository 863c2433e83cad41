-- Runs n generations of the Game of Life on a set of cells, counting neighbours in a map.
-- A table cannot be keyed by a pair, so a cell is the number x * ROW + y.
local ROW = 100003

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function step(alive)
  local neighbours, next = {}, {}
  for cell in pairs(alive) do
    for dx = -1, 1 do
      for dy = -1, 1 do
        if dx ~= 0 or dy ~= 0 then
          local other = cell + dx * ROW + dy
          neighbours[other] = (neighbours[other] or 0) + 1
        end
      end
    end
  end
  for cell, count in pairs(neighbours) do
    if count == 3 or (count == 2 and alive[cell]) then next[cell] = true end
  end
  return next
end

local n = tonumber(arg[1])
local alive, size = {}, 0
for _ = 1, 15000 do alive[below(200) * ROW + below(200)] = true end
for _ = 1, n do alive = step(alive) end
for _ in pairs(alive) do size = size + 1 end
print(size)
