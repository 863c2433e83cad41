-- Simulates n shoppers who browse and then queue at tills. Events are ordered by time, kind and number.
local TILLS = 16
local PAY, QUEUE, ENTER = 1, 2, 3

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function before(a, b)
  if a.time ~= b.time then return a.time < b.time end
  if a.action ~= b.action then return a.action < b.action end
  return a.number < b.number
end

local agenda = {}
local function schedule(time, action, number)
  local event, i = { time = time, action = action, number = number }, #agenda + 1
  while i > 1 do
    local parent = math.floor(i / 2)
    if not before(event, agenda[parent]) then break end
    agenda[i], i = agenda[parent], parent
  end
  agenda[i] = event
end

local function earliest()
  local first, last = agenda[1], table.remove(agenda)
  local size, i = #agenda, 1
  if size == 0 then return first end
  while 2 * i <= size do
    local child = 2 * i
    if child < size and before(agenda[child + 1], agenda[child]) then child = child + 1 end
    if not before(agenda[child], last) then break end
    agenda[i], i = agenda[child], child
  end
  agenda[i] = last
  return first
end

local n = tonumber(arg[1])
local queues, entered, inside = {}, {}, 0
local total, crowd, closing = 0, 0, 0
for till = 1, TILLS do queues[till] = {} end
schedule(0, ENTER, 1)
for event in earliest do
  local time, number = event.time, event.number
  if event.action == ENTER then
    entered[number], inside = time, inside + 1
    crowd = math.max(crowd, inside)
    schedule(time + below(5000), QUEUE, number)
    if number < n then schedule(time + below(20), ENTER, number + 1) end
  elseif event.action == QUEUE then
    local till = 1
    for other = 2, TILLS do
      if #queues[other] < #queues[till] then till = other end
    end
    table.insert(queues[till], number)
    if #queues[till] == 1 then schedule(time + below(280), PAY, till) end
  else
    local shopper = table.remove(queues[number], 1)
    total, closing = total + time - entered[shopper], time
    entered[shopper], inside = nil, inside - 1
    if #queues[number] > 0 then schedule(time + below(280), PAY, number) end
  end
end
print(string.format("%d %d %d", total, crowd, closing))
