-- Each turn of a loop makes a fresh variable, and closures made together share theirs.
local counters = {}
for step = 1, 3 do
  local total = 0
  counters[step] = {
    add = function() total = total + step end,
    get = function() return total end,
  }
end
for _ = 1, 1000 do
  for _, counter in ipairs(counters) do counter.add() end
end
print(counters[1].get(), counters[2].get(), counters[3].get())
