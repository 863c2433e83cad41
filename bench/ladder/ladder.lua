-- Finds the shortest word ladders from n starting words, in a dictionary of five-letter words.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function pattern(word, i) return word:sub(1, i - 1) .. "_" .. word:sub(i + 1) end

local function distances(start, buckets)
  local steps, queue, head = { [start] = 0 }, { start }, 1
  while queue[head] do
    local word = queue[head]
    local further = steps[word] + 1
    head = head + 1
    for i = 1, #word do
      for _, neighbour in ipairs(buckets[pattern(word, i)]) do
        if not steps[neighbour] then steps[neighbour], queue[#queue + 1] = further, neighbour end
      end
    end
  end
  return steps
end

local n = tonumber(arg[1])
local words, known, buckets = {}, {}, {}
for _ = 1, 5000 do
  local word = ""
  for _ = 1, 5 do word = word .. string.char(97 + below(8)) end
  if not known[word] then known[word], words[#words + 1] = true, word end
end
table.sort(words)
for _, word in ipairs(words) do
  for i = 1, #word do
    local key = pattern(word, i)
    buckets[key] = buckets[key] or {}
    table.insert(buckets[key], word)
  end
end
local reached, total, longest = 0, 0, 0
for _ = 1, n do
  for _, steps in pairs(distances(words[below(#words) + 1], buckets)) do
    reached, total, longest = reached + 1, total + steps, math.max(longest, steps)
  end
end
print(string.format("%d %d %d %d", #words, reached, total, longest))
