-- exit: 3
local ok, problem = pcall(error, { code = 3 })
io.stderr:write("caught: ", tostring(not ok), "\n")
os.exit(problem.code)
