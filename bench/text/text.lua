-- Formats n records, then splits, trims, parses, searches and rejoins each of them.
local CITIES = { "Oslo", "São Paulo", "Kyoto", "Nairobi", "Lima", "Reykjavík", "Perth" }

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local n = tonumber(arg[1])
local total, vowels, bytes = 0, 0, 0
for id = 0, n - 1 do
  local city = CITIES[below(7) + 1]
  local record = string.format("%d, user_%d , %s,score=%d", id, below(5000), city, below(100))
  local fields = {}
  for field in record:gmatch("[^,]+") do fields[#fields + 1] = field:match("^%s*(.-)%s*$") end
  total = total + tonumber(fields[1]) % 7 + tonumber(fields[4]:match("=(.*)"))
  if fields[2]:sub(1, 6) == "user_1" or fields[3]:find("ro", 1, true) then total = total + 1 end
  vowels = vowels + select(2, fields[3]:gsub("[aeiou]", ""))
  bytes = bytes + #table.concat(fields, " | "):gsub("user_", "#"):upper()
end
print(string.format("%d %d %d", total, vowels, bytes))
