-- Assembles a program for a stack machine with calls, and runs it to total the Collatz steps of 1 to n.
local SOURCE = [[
  push 0
  next: load 0 unless done load 1 load 0 call steps add store 1 load 0 push -1 add store 0 jump next
  done: load 1 return
  steps: push 0
  again: push 1 load 0 less unless end load 0 call follow store 0 load 1 push 1 add store 1 jump again
  end: load 1 return
  follow: load 0 push 2 rem unless even load 0 push 3 mul push 1 add return
  even: load 0 push 2 div return]]
local TAKES_OPERAND = { push = true, load = true, store = true, jump = true, unless = true, call = true }
local floor = math.floor

local function assemble(source)
  local labels, ops, operands, words = {}, {}, {}, source:gmatch("%S+")
  for word in words do
    local label = word:match("^(.*):$")
    if label then
      labels[label] = #ops + 1
    else
      ops[#ops + 1] = word
      operands[#ops] = TAKES_OPERAND[word] and words() or "0"
    end
  end
  for i, operand in ipairs(operands) do operands[i] = assert(labels[operand] or tonumber(operand), "bad program") end
  return ops, operands
end

-- A function takes one argument, which is its local 0.
local function run(argument, ops, operands)
  local stack, top, frames, depth = { argument }, 1, {}, 0
  local pc, base, executed = 1, 1, 0
  while true do
    local op, operand = ops[pc], operands[pc]
    pc, executed = pc + 1, executed + 1
    if op == "load" then
      top = top + 1
      stack[top] = stack[base + operand]
    elseif op == "push" then
      top = top + 1
      stack[top] = operand
    elseif op == "store" then
      stack[base + operand] = stack[top]
      top = top - 1
    elseif op == "unless" then
      if stack[top] == 0 then pc = operand end
      top = top - 1
    elseif op == "add" then
      top = top - 1
      stack[top] = stack[top] + stack[top + 1]
    elseif op == "mul" then
      top = top - 1
      stack[top] = stack[top] * stack[top + 1]
    elseif op == "div" then
      top = top - 1
      stack[top] = floor(stack[top] / stack[top + 1])
    elseif op == "rem" then
      top = top - 1
      stack[top] = stack[top] % stack[top + 1]
    elseif op == "less" then
      top = top - 1
      stack[top] = stack[top] < stack[top + 1] and 1 or 0
    elseif op == "jump" then
      pc = operand
    elseif op == "call" then
      frames[depth + 1], frames[depth + 2] = pc, base
      pc, base, depth = operand, top, depth + 2
    elseif op == "return" then
      if depth == 0 then return stack[top], executed end
      stack[base] = stack[top]
      top, depth = base, depth - 2
      pc, base = frames[depth + 1], frames[depth + 2]
    else
      error("bad program")
    end
  end
end

print(string.format("%d %d", run(tonumber(arg[1]), assemble(SOURCE))))
