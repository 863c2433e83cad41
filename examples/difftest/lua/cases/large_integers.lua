-- xfail: LuaJIT's numbers are doubles, which hold 53 bits
print(9007199254740993 % 10)
