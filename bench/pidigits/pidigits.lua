-- The first n digits of pi by a spigot, on big numbers with limbs of nine decimal digits.
-- A big number is an array of limbs. The lowest comes first, and the highest is never 0.
local BASE = 1000000000
local floor, max = math.floor, math.max

local function scale(big, factor)
  local carry = 0
  for i = 1, #big do
    local product = big[i] * factor + carry
    big[i] = product % BASE
    carry = floor(product / BASE)
  end
  if carry > 0 then big[#big + 1] = carry end
end

local function plus(big, other)
  local limbs, carry = {}, 0
  for i = 1, max(#big, #other) do
    local sum = (big[i] or 0) + (other[i] or 0) + carry
    if sum >= BASE then limbs[i], carry = sum - BASE, 1 else limbs[i], carry = sum, 0 end
  end
  if carry > 0 then limbs[#limbs + 1] = carry end
  return limbs
end

local function subtract(big, other)
  local borrow = 0
  for i = 1, #big do
    local difference = big[i] - (other[i] or 0) - borrow
    if difference < 0 then big[i], borrow = difference + BASE, 1 else big[i], borrow = difference, 0 end
  end
  while big[#big] == 0 do big[#big] = nil end
end

local function is_below(big, other)
  if #big ~= #other then return #big < #other end
  for i = #big, 1, -1 do
    if big[i] ~= other[i] then return big[i] < other[i] end
  end
  return false
end

local n = tonumber(arg[1])
local step, rest, unit = { 1 }, {}, { 1 }
local digits, digit, k, total = {}, 0, 0, 0
-- What is left of pi is at least digit + rest / unit, and less than 4 * step / unit above that.
while #digits < n do
  k = k + 1
  local twice = plus(step, step)
  rest = plus(rest, twice)
  while not is_below(rest, unit) do
    subtract(rest, unit)
    digit = digit + 1
  end
  if is_below(plus(rest, twice), unit) then
    digits[#digits + 1], total, digit = digit, total + digit, 0
    scale(rest, 10)
    scale(step, 10)
  end
  scale(step, k)
  scale(rest, 2 * k + 1)
  scale(unit, 2 * k + 1)
end
print(string.format("%d %s", total, table.concat(digits, "", max(n - 9, 1))))
