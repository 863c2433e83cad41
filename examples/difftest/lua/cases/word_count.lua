-- Reads word_count.stdin.
local counts, words = {}, {}
for word in io.read("*a"):lower():gmatch("%a+") do
  if not counts[word] then words[#words + 1] = word end
  counts[word] = (counts[word] or 0) + 1
end
table.sort(words)
for _, word in ipairs(words) do print(("%-6s %d"):format(word, counts[word])) end
