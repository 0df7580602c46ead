-- The tools take files as any system's editors save them, and need no other program to make one.
local lepida = require "lepida"
local filesystem = require "lepida.filesystem"
local repl = require "repl_support"
local scenes = require "lepida.scenes"
local support = require "support"

local BYTE_ORDER_MARK = "\xEF\xBB\xBF"

describe("a script", function()
  local function load(text)
    return scenes.load(support.write(support.folder().path .. "/a.lua", text), "")
  end

  it("may have a byte order mark and CR LF, and its errors have the right line", function()
    local head = BYTE_ORDER_MARK .. 'local lepida = require "lepida"\r\n\r\n'
    assert.equal(7, load(head .. "return lepida.scene { seed = 7 }\r\n").seed)
    support.raises(function() load(head .. "error 'here'\r\n") end, "a.lua:3: here")
  end)

  it("is said to be UTF-16 if it is", function()
    support.raises(function() load("\xFF\xFE" .. ("return 1"):gsub(".", "%0\0")) end,
      "a.lua is UTF-16 text; save it as UTF-8")
  end)

  it("may be piped to the REPL with a byte order mark and CR LF", function()
    local input = BYTE_ORDER_MARK .. "1 + 2\r\n#[[a\r\nb]]\r\n"
    assert.same({ 0, "3\n3\n", "" }, { repl.pipe(repl.folder(), input) })
  end)
end)

describe("the folders of a file", function()
  it("are created with no program on the PATH, whatever their names", function()
    local folder = support.folder()
    local name, quote = "-p/蝶 & бабочка 🦋/%PATH% $(x)/", support.quote
    local code = ("require('lepida.filesystem').make_parents %q"):format(name .. "a.png")
    local command = 'cd %s && env LUA_CPATH=%s PATH= "$(command -v %s)" -l lepida -e %s'
    assert.same({ 0, "", "" }, { support.shell(command:format(quote(folder.path),
      quote(support.cpath(support.module_folder)), support.lua, quote(code))) })
    assert.equal(0, (support.shell("test -d " .. quote(folder.path .. "/" .. name))))
  end)

  it("are named in the error if a file is in their place", function()
    local file = support.write(support.folder().path .. "/file", "mine")
    support.raises(function()
      lepida.render { scene = lepida.scene {}, output = file .. "/a/%d.png", frames = { 0, 0 } }
    end, "cannot create the folder '" .. file .. "/'")
    assert.equal("mine", support.read(file))
  end)
end)

it("a path is split at its last separator", function()
  for path, parts in pairs {
    ["a"] = { "", "a" }, ["/a"] = { "/", "a" }, ["a/b/"] = { "a/b/", "" }, [""] = { "", "" },
    ["a/b\\c"] = support.is_windows and { "a/b\\", "c" } or { "a/", "b\\c" },
  } do
    assert.same(parts, { filesystem.split(path) })
  end
end)
