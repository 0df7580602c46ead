-- The command `lepida`.
local argparse = require "argparse"
local lepida = require "lepida"
local scenes = require "lepida.scenes"

local cli = {}

---@param what string
---@param min number
---@param max number
---@param whole? boolean
---@return fun(text: string): number?, string?
local function number_in(what, min, max, whole)
  return function(text)
    local number = tonumber(text)
    number = whole and number and math.tointeger(number) or not whole and number or nil
    if number and number >= min and number <= max then
      return number
    end
    local kind = whole and "a whole number" or "a number"
    return nil, ("%s must be %s from %d to %d, not '%s'"):format(what, kind, min, max, text)
  end
end

---@param text string
---@return integer[]? size
---@return string? complaint
local function parse_size(text)
  local width, height = text:match "^(%d+)[xX](%d+)$"
  if not width then
    return nil, ("--size must be WIDTHxHEIGHT, such as 1280x720, not '%s'"):format(text)
  end
  return { tonumber(width), tonumber(height) }
end

---@param command table an argparse command
---@param scenes_wanted? integer|string how many scenes it takes, as argparse counts
local function add_picture_options(command, scenes_wanted)
  command:argument("scene", "A Lua file that returns a scene, or the name of an example.")
    :args(scenes_wanted or 1)
  command:option("--time", "Seconds into the scene.", "0"):argname("T")
    :convert(number_in("--time", 0, 1e9))
  command:option("--size", "In pixels.", "1280x720"):argname("WxH"):convert(parse_size)
  command:option("--samples", "For each pixel; 1 is no anti-aliasing.", "4"):argname("N")
    :convert(number_in("--samples", 1, 32, true))
end

---@return table parser
local function make_parser()
  local parser = argparse("lepida", "Vertex animation and living swarms, from Lua scenes.")
    :command_target("command")
    :epilog("Examples, which stand in for a scene file: " .. table.concat(scenes.examples, ", "))
  parser:flag("--version", "Print the version and exit."):action(function()
    print("lepida " .. lepida.version)
    os.exit(0)
  end)

  local run = parser:command("run", "Play a scene in a window.")
    :epilog("Drag to orbit, turn the wheel to zoom, and press H for the keys. Saving reloads.")
  add_picture_options(run)

  local repl = parser:command("repl", "Tune a scene at a prompt, while it plays.")
  add_picture_options(repl, "?")

  for _, command in ipairs { run, repl } do
    command:option("--target-fps", "Lower the detail as far as it takes to hold this frame rate.")
      :argname("N"):convert(number_in("--target-fps", 1, 1000))
  end

  parser:command("new", "Write a starter scene, a spec and editor settings.")
    :argument("dir", "The folder to write them in.")

  local render = parser:command("render", "Draw a scene to a PNG. It needs no display.")
  add_picture_options(render)
  render:option("-o --output", "The file to write. (default: the scene's name with .png)")
    :argname("OUT.png")

  local bench = parser:command("bench", "Measure the storm benchmark.")
  bench:option("--count", "Butterflies; may be repeated. (default: 100000; with --peer, also a "
    .. "tenth of that and ten times it)")
    :argname("N"):count("*"):convert(number_in("--count", 1, 1 << 24, true))
  bench:option("--frames", "Frames to time.", "15"):argname("N")
    :convert(number_in("--frames", 1, 10000, true))
  bench:flag("--peer", "Also run the scene in Godot 3, and print the ratios.")
  bench:flag("--variants", "Also measure a close-up, another texture and anti-aliasing.")
  bench:option("--mesh", "Also measure a swarm of this mesh."):argname("FILE")
  bench:flag("--modules", "Also measure what each module of a swarm costs.")
  bench:flag("--behaviors", "Also measure the butterfly preset, and flocking.")
  bench:flag("--seeks", "Also measure seeking in the timeline.")

  parser:command("info", "Print versions, the GL driver, the SIMD level and the threads.")
  return parser
end

---@type table<string, fun(options: table, data: string): integer?>
local commands = {}

function commands.run(options, data)
  options.data, options.window = data, true
  local player <close> = require("lepida.player").open(options)
  while not player.closed do
    player:frame()
  end
end

function commands.repl(options, data)
  options.data = data
  return require("lepida.repl").run(options)
end

function commands.new(options, data)
  require("lepida.starter").write(options.dir, data)
end

function commands.render(options, data)
  local scene = scenes.load(options.scene, data)
  scene.checkpoint_megabytes = 0
  local renderer <close> = lepida.renderer {
    width = options.size[1],
    height = options.size[2],
    samples = options.samples,
  }
  scene:seek(options.time)
  renderer:draw(scene)
  local output = options.output or options.scene:match("[^/]*$"):gsub("%.lua$", "") .. ".png"
  renderer:read():save(output)
  print(output)
end

function commands.bench(options, data)
  local usual = options.peer and { 10000, 100000, 1000000 } or { 100000 }
  options.counts, options.folder = #options.count > 0 and options.count or usual, data .. "/bench"
  require("lepida.bench.report").run(options)
end

function commands.info()
  local info = lepida.info()
  print("lepida   " .. lepida.version)
  print("lua      " .. _VERSION)
  print(("simd     %s (of %s)"):format(info.simd, table.concat(info.simd_levels, ", ")))
  print("threads  " .. info.threads)
  local renderer <close> = lepida.renderer { width = 1, height = 1 }
  print("driver   " .. renderer.driver)
end

---Runs a command line.
---@param arguments string[]
---@param data string the folder that holds examples/ and bench/
---@return integer status
function cli.main(arguments, data)
  local options = make_parser():parse(arguments)
  local ok, result = pcall(commands[options.command], options, data)
  if not ok then
    -- A line of this command's own source would tell the user nothing.
    local message = tostring(result):gsub("^lepida/[%w/]+%.lua:%d+: ", "")
    io.stderr:write("lepida: ", message, "\n")
  end
  return ok and (result or 0) or 1
end

return cli
