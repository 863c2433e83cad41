-- Reads lines of a word, an integer and a float from stdin, and totals them.
local lines, letters, whole, fraction = 0, 0, 0, 0.0
for line in io.lines() do
  local word, count, weight = line:match("(%S+)%s+(%S+)%s+(%S+)")
  lines, letters = lines + 1, letters + #word
  whole, fraction = whole + tonumber(count), fraction + tonumber(weight)
end
print(string.format("%d %d %d %.2f", lines, letters, whole, fraction))
