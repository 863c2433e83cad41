-- A generator that yields from inside a recursion.
local function permute(items, count)
  if count <= 1 then return coroutine.yield(table.concat(items)) end
  for i = 1, count do
    items[i], items[count] = items[count], items[i]
    permute(items, count - 1)
    items[i], items[count] = items[count], items[i]
  end
end
local seen = {}
for word in coroutine.wrap(function() permute({ "a", "b", "c" }, 3) end) do seen[#seen + 1] = word end
table.sort(seen)
print(table.concat(seen, " "))
