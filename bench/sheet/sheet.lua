-- Fills a spreadsheet of n rows with formulas, parses them, and works out every cell five times.
-- A table cannot be keyed by a pair, so an address is the number row * COLUMNS + column.
local COLUMNS = 8
local ZERO, NINE, A, OPEN, COLON, PLUS, TIMES, MODULO = ("09A(:+*%"):byte(1, -1)

local text, position, sum
local function peek() return text:byte(position) or 0 end

local function take()
  position = position + 1
  return text:byte(position - 1)
end

local function number()
  local digits = text:match("^%d+", position)
  position = position + #digits
  return tonumber(digits)
end

local function address()
  local column = take() - A
  return number() * COLUMNS + column
end

local function atom()
  local next = peek()
  if next >= ZERO and next <= NINE then return { kind = "number", value = number() } end
  if next == OPEN then
    take()
    local inner = sum()
    take()
    return inner
  end
  local first = address()
  if peek() ~= COLON then return { kind = "reference", address = first } end
  take()
  return { kind = "sum", first = first, last = address() }
end

local function product()
  local left = atom()
  while peek() == TIMES or peek() == MODULO do left = { kind = take(), left = left, right = atom() } end
  return left
end

function sum()
  local left = product()
  while peek() == PLUS do left = { kind = take(), left = left, right = product() } end
  return left
end

local function evaluate(formula, values)
  local kind = formula.kind
  if kind == "number" then return formula.value end
  if kind == "reference" then return values[formula.address] end
  if kind == "sum" then
    local total = 0
    for cell = formula.first, formula.last do total = total + values[cell] end
    return total
  end
  local left, right = evaluate(formula.left, values), evaluate(formula.right, values)
  if kind == PLUS then return left + right end
  if kind == TIMES then return left * right end
  return left % right
end

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function name_above(row)
  local column = string.char(A + below(COLUMNS))
  return column .. (row - 1 - below(math.min(row, 20)))
end

local n = tonumber(arg[1])
local cells = {}
for row = 1, n do
  for column = 0, COLUMNS - 1 do
    local a, b = name_above(row), name_above(row)
    local choice = below(3)
    if choice == 0 then
      text = string.format("(%s+%s*%d)%%10007", a, b, below(100))
    elseif choice == 1 then
      text = string.format("(B%d:F%d+%s)%%9973", row - 1, row - 1, a)
    else
      text = string.format("(%s+1)*(%s+2)%%8191+%d", a, b, column)
    end
    position = 1
    cells[#cells + 1] = { address = row * COLUMNS + column, formula = sum() }
  end
end
for input = 1, 5 do
  local values, total = {}, 0
  for column = 0, COLUMNS - 1 do values[column] = input * column end
  for _, cell in ipairs(cells) do values[cell.address] = evaluate(cell.formula, values) end
  for _, value in pairs(values) do total = total + value end
  print(total)
end
