-- Makes n sudoku puzzles by rubbing out cells, and solves each by backtracking.
local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function fits(grid, row, column, digit)
  local line = grid[row]
  for c = 1, 9 do
    if line[c] == digit then return false end
  end
  for r = 1, 9 do
    if grid[r][column] == digit then return false end
  end
  local top, left = row - (row - 1) % 3, column - (column - 1) % 3
  for r = top, top + 2 do
    for c = left, left + 2 do
      if grid[r][c] == digit then return false end
    end
  end
  return true
end

local guesses = 0
local function solve(grid, row, column)
  if column > 9 then row, column = row + 1, 1 end
  if row > 9 then return true end
  if grid[row][column] ~= 0 then return solve(grid, row, column + 1) end
  for digit = 1, 9 do
    if fits(grid, row, column, digit) then
      grid[row][column], guesses = digit, guesses + 1
      if solve(grid, row, column + 1) then return true end
    end
  end
  grid[row][column] = 0
  return false
end

local n = tonumber(arg[1])
local corners = 0
for _ = 1, n do
  local shift, grid = below(9), {}
  for r = 0, 8 do
    grid[r + 1] = {}
    for c = 0, 8 do grid[r + 1][c + 1] = (r * 3 + math.floor(r / 3) + c + shift) % 9 + 1 end
  end
  for _ = 1, 70 do
    local cell = below(81)
    grid[math.floor(cell / 9) + 1][cell % 9 + 1] = 0
  end
  assert(solve(grid, 1, 1))
  corners = corners + grid[1][1] * 10 + grid[9][9]
end
print(string.format("%d %d", guesses, corners))
