-- What busted uses of lua-term's C module. ctest gives it no terminal.
return { isatty = function() return false end }
