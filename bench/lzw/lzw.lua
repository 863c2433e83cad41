-- Compresses a text of n words with LZW, expands it again, and compares the two.
-- A table cannot be keyed by a pair, so a key is the number prefix * 256 + byte.
local CODES = 65536
local WORDS = "the quick brown fox jumps over a lazy dog while seven wizards box and judge my vow"

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function compress(text)
  local known, size, codes, prefix = {}, 256, {}, text:byte(1)
  for i = 2, #text do
    local byte = text:byte(i)
    local key = prefix * 256 + byte
    local code = known[key]
    if not code then
      codes[#codes + 1] = prefix
      if size < CODES then known[key], size = size, size + 1 end
    end
    prefix = code or byte
  end
  codes[#codes + 1] = prefix
  return codes
end

local function expand(codes)
  local phrases, size = {}, 256
  for byte = 0, 255 do phrases[byte] = string.char(byte) end
  local parts = { phrases[codes[1]] }
  for i = 2, #codes do
    local code, previous = codes[i], parts[i - 1]
    if size < CODES then phrases[size], size = previous .. (phrases[code] or previous):sub(1, 1), size + 1 end
    parts[i] = phrases[code]
  end
  return table.concat(parts)
end

local n = tonumber(arg[1])
local words, parts, total = {}, {}, 0
for word in WORDS:gmatch("%S+") do words[#words + 1] = word .. " " end
for i = 1, n do parts[i] = words[below(#words) + 1] end
local text = table.concat(parts)
local codes = compress(text)
for _, code in ipairs(codes) do total = total + code end
print(string.format("%d %d %d %s", #text, #codes, total, tostring(expand(codes) == text)))
