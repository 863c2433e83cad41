-- Groups n points of six dimensions into twelve clusters, in twenty rounds of k-means.
local DIMENSIONS, CLUSTERS = 6, 12

local state = 42
local function below(bound)
  state = state * 48271 % 2147483647
  return state % bound
end

local function distance(a, b)
  local total = 0.0
  for axis = 1, #a do
    local difference = a[axis] - b[axis]
    total = total + difference * difference
  end
  return total
end

local function nearest(point, centres)
  local best, least = 1, math.huge
  for cluster = 1, #centres do
    local next = distance(point, centres[cluster])
    if next < least then best, least = cluster, next end
  end
  return best, least
end

local function improve(points, centres)
  local sums, sizes = {}, {}
  for cluster = 1, CLUSTERS do
    sums[cluster], sizes[cluster] = {}, 0
    for axis = 1, DIMENSIONS do sums[cluster][axis] = 0.0 end
  end
  for _, point in ipairs(points) do
    local cluster = nearest(point, centres)
    local sum = sums[cluster]
    sizes[cluster] = sizes[cluster] + 1
    for axis = 1, DIMENSIONS do sum[axis] = sum[axis] + point[axis] end
  end
  for cluster, sum in ipairs(sums) do
    for axis = 1, DIMENSIONS do sum[axis] = sum[axis] / math.max(sizes[cluster], 1) end
  end
  return sums
end

local n = tonumber(arg[1])
local points, centres = {}, {}
for i = 1, n do
  points[i] = {}
  for axis = 1, DIMENSIONS do points[i][axis] = below(10000) / 100 end
end
for cluster = 1, CLUSTERS do centres[cluster] = points[cluster] end
for _ = 1, 20 do centres = improve(points, centres) end
local total, outliers = 0.0, 0
for _, point in ipairs(points) do
  local _, error = nearest(point, centres)
  total = total + error
  if error > 3000 then outliers = outliers + 1 end
end
print(string.format("%.3f %d", total, outliers))
