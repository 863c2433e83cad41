-- args: 100000
-- Long enough for LuaJIT to compile both loops.
local limit, composite, count = tonumber(arg[1]), {}, 0
for n = 2, limit do
  if not composite[n] then
    count = count + 1
    for multiple = n * n, limit, n do composite[multiple] = true end
  end
end
print(count)
