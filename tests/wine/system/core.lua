-- What busted uses of luasystem's C module. On Windows, `os.clock` counts the time that passes.
return { gettime = os.time, monotime = os.clock, sleep = require("wine.host").sleep }
