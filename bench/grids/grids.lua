-- Multiplies two n by n matrices, and fills the table of a longest common subsequence.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function grid(rows, columns, make)
  local result = {}
  for i = 1, rows do
    result[i] = {}
    for j = 1, columns do result[i][j] = make and make() or 0 end
  end
  return result
end

local function multiply(a, b)
  local n = #a
  local product = grid(n, n)
  for i = 1, n do
    for k = 1, n do
      for j = 1, n do product[i][j] = product[i][j] + a[i][k] * b[k][j] end
    end
  end
  return product
end

local function common_length(xs, ys)
  local lengths, max = grid(#xs + 1, #ys + 1), math.max
  for i = 1, #xs do
    for j = 1, #ys do
      lengths[i + 1][j + 1] = xs[i] == ys[j] and lengths[i][j] + 1 or max(lengths[i][j + 1], lengths[i + 1][j])
    end
  end
  return lengths[#xs + 1][#ys + 1]
end

local n = tonumber(arg[1])
local matrix = grid(n, n, function() return below(100) / 4 end)
local square = multiply(matrix, matrix)
local xs, ys = {}, {}
for i = 1, 6 * n do xs[i], ys[i] = below(4), below(4) end
print(string.format("%.4f %d", square[math.floor(n / 2) + 1][math.floor(n / 3) + 1], common_length(xs, ys)))
