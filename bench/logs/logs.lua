-- Reads a log of `endpoint bytes milliseconds` from stdin, and reports percentiles for each endpoint.
local function percentile(sorted, percent)
  return sorted[math.floor((#sorted - 1) * percent / 100) + 1]
end

local endpoints, rows = {}, {}
for line in io.lines() do
  local name, bytes, time = line:match("(%S+) (%S+) (%S+)")
  local endpoint = endpoints[name]
  if not endpoint then
    endpoint = { name = name, bytes = 0, times = {} }
    endpoints[name], rows[#rows + 1] = endpoint, endpoint
  end
  endpoint.bytes = endpoint.bytes + tonumber(bytes)
  endpoint.times[#endpoint.times + 1] = tonumber(time)
end
table.sort(rows, function(a, b) return a.bytes > b.bytes or (a.bytes == b.bytes and a.name < b.name) end)
for _, endpoint in ipairs(rows) do
  local times, slow = endpoint.times, 0
  table.sort(times)
  for i = 1, #times do
    if times[i] > 900 then slow = slow + 1 end
  end
  io.write(string.format("%-8s%12d%6d%9.2f%9.2f\n", endpoint.name, endpoint.bytes, slow,
    percentile(times, 50), percentile(times, 99)))
end
