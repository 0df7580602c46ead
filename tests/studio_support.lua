-- Drives lepida.studio as its worker does.
require "lepida"
local studio = require "lepida.studio"
local support = require "support"

local studio_support = {}

local folder

-- Call it outside a test. Every document of a spec file has this folder.
function studio_support.make_folder()
  folder = support.folder().path .. "/"
  return folder
end

-- Opens a document, and returns a table whose functions are the studio's requests.
function studio_support.open(source, options)
  options = options or {}
  studio.open {
    folder = folder, width = options.width or 32, height = options.height or 32,
    time = options.time, time_limit = options.time_limit or 600,
  }
  support.closing(studio)
  local client = setmetatable({}, {
    __index = function(_, name)
      return function(...) return studio.request(name, ...) end
    end,
  })
  -- Runs frames until there is nothing left to do at once, and returns the last report.
  function client.settle()
    local nodes
    for _ = 1, 1e6 do
      local report = client.frame()
      nodes = report.nodes or nodes
      if report.next ~= "now" then
        report.nodes = nodes
        return report
      end
    end
  end
  -- Returns the text of an expression's value.
  function client.value(expression)
    local result = client.evaluate(expression)
    assert(result.outcome == "ok", result.text)
    return result.text
  end
  client.set_paused(true)
  local err = source and client.run(source)
  assert(not err, err and err.message)
  return client
end

function studio_support.apply(source, changes)
  for i = #changes, 1, -1 do
    local change = changes[i]
    source = source:sub(1, change.from - 1) .. change.insert .. source:sub(change.to)
  end
  return source
end

return studio_support
