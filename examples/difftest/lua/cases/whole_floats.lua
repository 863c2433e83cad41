-- xfail: Lua 5.4 tells floats from integers, and prints 5.0 where LuaJIT prints 5
print(10 / 2)
