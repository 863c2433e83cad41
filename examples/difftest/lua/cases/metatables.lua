-- There is no metatables.stdout, so the engines need only agree.
local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__eq(a, b) return a.x == b.x and a.y == b.y end
function Vector.__tostring(v) return ("(%d, %d)"):format(v.x, v.y) end
print(vector(1, 2) + vector(3, 4), vector(1, 2) == vector(1, 2))
