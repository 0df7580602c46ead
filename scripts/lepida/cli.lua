-- The command `lepida`.
local argparse = require "argparse"
local lepida = require "lepida"
local problems = require "lepida.problems"
local scenes = require "lepida.scenes"
local terminal = require "lepida.terminal"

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

---@param what string
---@param between string a pattern for what stands between the two numbers
---@param form string
---@return fun(text: string): integer[]?, string?
local function pair_for(what, between, form)
  return function(text)
    local first, second = text:match("^(%d+)" .. between .. "(%d+)$")
    if not first then
      return nil, ("%s must be %s, not '%s'"):format(what, form, text)
    end
    return { tonumber(first), tonumber(second) }
  end
end

---@param text string
---@return table? parameter its name and its value
---@return string? complaint
local function parse_parameter(text)
  local name, value = text:match "^([^=]+)=(.*)$"
  if not name then
    return nil, ("--set must be NAME=VALUE, not '%s'"):format(text)
  elseif value == "true" or value == "false" then
    return { name, value == "true" }
  end
  return { name, tonumber(value) or value }
end

---@param options table
---@param _ string
---@param parameter table
local function store_parameter(options, _, parameter)
  options.set = options.set or {}
  options.set[parameter[1]] = parameter[2]
end

---@param command table an argparse command
---@param scenes_wanted? integer|string how many scenes it takes, as argparse counts
local function add_scene_options(command, scenes_wanted)
  command:argument("scene", "A Lua file that returns a scene, or the name of an example.")
    :args(scenes_wanted or 1)
  command:option("--time", "Seconds into the scene.", "0"):argname("T")
    :convert(number_in("--time", 0, 1e9))
  command:option("--set", "A parameter for the script; may be repeated."):argname("NAME=VALUE")
    :count("*"):convert(parse_parameter):action(store_parameter)
end

---@param command table an argparse command
---@param scenes_wanted? integer|string
local function add_picture_options(command, scenes_wanted)
  add_scene_options(command, scenes_wanted)
  command:option("--size", "In pixels.", "1280x720"):argname("WxH")
    :convert(pair_for("--size", "[xX]", "WIDTHxHEIGHT, such as 1280x720"))
  command:option("--samples", "For each pixel; 1 is no anti-aliasing.", "4"):argname("N")
    :convert(number_in("--samples", 1, 32, true))
end

---@param render table an argparse command
local function add_film_options(render)
  render:option("-o --output", "A .png, a sequence such as out/%04d.png, or a .mp4, .webm, .gif or "
    .. ".mov. (default: the scene's name with .png)"):argname("OUT")
  render:option("--fps", "Frames a second.", "30"):argname("N"):convert(number_in("--fps", 0, 1000))
  render:option("--duration", "Seconds of film."):argname("T")
    :convert(number_in("--duration", 0, 1e9))
  render:option("--frames", "The first and the last to draw, counting from 0."):argname("A:B")
    :convert(pair_for("--frames", ":", "FIRST:LAST, such as 0:99"))
  render:option("--sheet", "Put the frames in one PNG, for a flipbook."):argname("COLSxROWS")
    :convert(pair_for("--sheet", "[xX]", "COLUMNSxROWS, such as 8x8"))
  render:option("--motion-blur", "Moments that each frame is the mean of.", "1"):argname("N")
    :convert(number_in("--motion-blur", 1, 1024, true))
  render:option("--shutter", "The part of a frame's time that those are spread over.", "0.5")
    :argname("PART"):convert(number_in("--shutter", 0, 1))
  render:flag("--transparent", "Leave out the background and the sky.")
  render:flag("--skip-existing", "Leave files that are there already.")
end

---@param export table an argparse command
local function add_export_options(export)
  export:option("-o --output", "A .glb. (default: the scene's name with .glb)"):argname("OUT")
  export:option("--fps", "Keyframes a second.", "30"):argname("N")
    :convert(number_in("--fps", 0, 1000))
  export:option("--duration", "Seconds of motion. (default: the scene's loop, or 5)"):argname("T")
    :convert(number_in("--duration", 0, 3600))
  export:flag("--vat", "Put the motion in vertex animation textures beside the file.")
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

  local render = parser:command("render", "Draw a scene to a picture or a film, with no display.")
  add_picture_options(render)
  add_film_options(render)

  local export = parser:command("export", "Bake a scene's motion for a game engine.")
  add_scene_options(export)
  add_export_options(export)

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

---@param options table
---@param extension string
---@return string
local function output_of(options, extension)
  return options.output or options.scene:match("[^/]*$"):gsub("%.lua$", "") .. extension
end

---Lua's own handler of Ctrl-C cannot stop a long seek.
---@return table closer
local function catch_interrupts()
  terminal.catch_interrupts(true)
  return setmetatable({}, { __close = function() terminal.catch_interrupts(false) end })
end

function commands.export(options, data)
  local _ <close> = catch_interrupts()
  local output = output_of(options, ".glb")
  lepida.export {
    scene = scenes.load(options.scene, data, options.set),
    output = output,
    time = options.time,
    duration = options.duration,
    fps = options.fps,
    vat = options.vat,
  }
  print(output)
end

function commands.render(options, data)
  local _ <close> = catch_interrupts()
  local output = output_of(options, ".png")
  local film = {
    scene = scenes.load(options.scene, data, options.set),
    output = output,
    width = options.size[1],
    height = options.size[2],
  }
  for _, name in ipairs {
    "samples", "time", "fps", "duration", "frames", "sheet", "motion_blur", "shutter",
    "transparent", "skip_existing",
  } do
    film[name] = options[name]
  end
  lepida.render(film)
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
  lepida.on_warning(function(message)
    io.stderr:write(problems.describe(message), "\n")
  end)
  local ok, result = pcall(commands[options.command], options, data)
  if not ok then
    local message = problems.describe(result)
    io.stderr:write("lepida: ", message, "\n")
  end
  return ok and (result or 0) or 1
end

return cli
