-- Groups n made-up words by their sorted letters, in a map from text to arrays of text.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local n = tonumber(arg[1])
local groups = {}
for _ = 1, n do
  local letters = {}
  for i = 1, 3 + below(5) do letters[i] = string.char(97 + below(14)) end
  local word = table.concat(letters)
  table.sort(letters)
  local key = table.concat(letters)
  groups[key] = groups[key] or {}
  table.insert(groups[key], word)
end
local count, size, best = 0, 0, ""
for key, words in pairs(groups) do
  count = count + 1
  if #words > size or (#words == size and key > best) then size, best = #words, key end
end
print(string.format("%d %d %s %s", count, size, best, groups[best][1]))
