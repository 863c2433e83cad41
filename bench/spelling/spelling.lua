-- Corrects n misspelt words by finding the least edit distance in a dictionary of 1,000.
local SYLLABLES = "ba con de er fi gra ing jo ka lu ment no pre qui ro sta tion un ver wy"
local byte, abs = string.byte, math.abs

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function distance(from, to)
  local letters, row = { byte(to, 1, -1) }, {}
  for j = 0, #to do row[j + 1] = j end
  for i = 1, #from do
    local old, diagonal = byte(from, i), row[1]
    row[1] = i
    for j = 1, #letters do
      local least, left = old == letters[j] and diagonal or diagonal + 1, row[j]
      diagonal = row[j + 1]
      if diagonal < least then least = diagonal + 1 end
      if left < least then least = left + 1 end
      row[j + 1] = least
    end
  end
  return row[#to + 1]
end

local function nearest(dictionary, typed)
  local best, least = "", math.huge
  for _, word in ipairs(dictionary) do
    if abs(#word - #typed) < least then
      local edits = distance(typed, word)
      if edits < least then best, least = word, edits end
    end
  end
  return best, least
end

local function misspell(word)
  local at = below(#word)
  local letter = string.char(byte("a") + below(26))
  local slip = below(3)
  if slip == 0 then return word:sub(1, at) .. word:sub(at + 2) end
  if slip == 1 then return word:sub(1, at) .. letter .. word:sub(at + 1) end
  return word:sub(1, at) .. letter .. word:sub(at + 2)
end

local syllables, dictionary = {}, {}
for syllable in SYLLABLES:gmatch("%S+") do syllables[#syllables + 1] = syllable end
for i = 1, 1000 do
  local word = ""
  for _ = 1, 2 + below(4) do word = word .. syllables[below(#syllables) + 1] end
  dictionary[i] = word
end
local restored, total = 0, 0
for _ = 1, tonumber(arg[1]) do
  local meant = dictionary[below(#dictionary) + 1]
  local word, edits = nearest(dictionary, misspell(misspell(meant)))
  if word == meant then restored = restored + 1 end
  total = total + edits
end
print(string.format("%d %d", restored, total))
