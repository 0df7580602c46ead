-- The `lepida` command: parses its arguments and runs a subcommand.
local argparse = require "argparse"
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local filesystem = require "lepida.filesystem"
local interrupts = require "lepida.interrupts"
local lepida = require "lepida"
local scenes = require "lepida.scenes"

local cli = {}

---Adds an option that takes a number.
---@param command table an argparse command
---@param usage string such as "--fps N"
---@param help string
---@param spec { min: number, max: number, integer: boolean?, default: string? }
---@return table option
local function add_number(command, usage, help, spec)
  local flag, argname = usage:match "(%S+) (%S+)"
  return command:option(flag, help, spec.default):argname(argname):convert(function(text)
    local number = tonumber(text)
    if number and spec.integer then
      number = compat.tointeger(number)
    end
    if number and number >= spec.min and number <= spec.max then
      return number
    end
    local kind = spec.integer and "a whole number" or "a number"
    return nil, ("%s must be %s from %d to %d, not '%s'"):format(flag, kind, spec.min, spec.max,
      text)
  end)
end

---Adds an option that takes two integers with a separator between them.
---@param command table
---@param usage string such as "--size WxH"
---@param help string
---@param spec { separator: string, form: string, default: string? } the separator is a pattern
local function add_pair(command, usage, help, spec)
  local flag, argname = usage:match "(%S+) (%S+)"
  command:option(flag, help, spec.default):argname(argname):convert(function(text)
    local first, second = text:match("^(%d+)" .. spec.separator .. "(%d+)$")
    if not first then
      return nil, ("%s must be %s, not '%s'"):format(flag, spec.form, text)
    end
    return { tonumber(first), tonumber(second) }
  end)
end

---@param text string
---@return table? parameter its name and its value
---@return string? err
local function parse_parameter(text)
  local name, value = text:match "^([^=]+)=(.*)$"
  if not name then
    return nil, ("--set must be NAME=VALUE, not '%s'"):format(text)
  elseif value == "true" or value == "false" then
    return { name, value == "true" }
  end
  return { name, tonumber(value) or value }
end

---@param command table
---@param is_scene_optional? boolean
local function add_scene_options(command, is_scene_optional)
  command:argument("scene", "A Lua file that returns a scene, or the name of an example.")
    :args(is_scene_optional and "?" or 1)
  add_number(command, "--time T", "Start time in seconds.", { min = 0, max = 1e9, default = "0" })
  command:option("--set", "Pass a parameter to the script; may be repeated."):argname("NAME=VALUE")
    :count("*"):convert(parse_parameter):action(function(options, _, parameter)
      options.set = options.set or {}
      options.set[parameter[1]] = parameter[2]
    end)
end

---@param command table
local function add_image_options(command)
  add_pair(command, "--size WxH", "Image size in pixels.",
    { separator = "[xX]", form = "WIDTHxHEIGHT, such as 1280x720", default = "1280x720" })
  add_number(command, "--samples N", "MSAA samples per pixel; 1 turns anti-aliasing off.",
    { min = 1, max = 32, integer = true, default = "4" })
end

---@param command table
---@param is_scene_optional? boolean
local function add_player_options(command, is_scene_optional)
  add_scene_options(command, is_scene_optional)
  add_image_options(command)
  add_number(command, "--target-fps N", "Lower the level of detail (LOD) to hold this frame rate.",
    { min = 1, max = 1000 })
end

---@param command table
local function add_render_options(command)
  add_scene_options(command)
  add_image_options(command)
  command:option("-o --output", "A .png, an image sequence such as out/%04d.png, or a .mp4, .webm, "
    .. ".gif or .mov video. (default: the scene's name with .png)"):argname("OUT")
  add_number(command, "--fps N", "Frames per second.", { min = 0, max = 1000, default = "30" })
  add_number(command, "--duration T", "Length in seconds.", { min = 0, max = 1e9 })
  add_pair(command, "--frames A:B", "First and last frame to render, counting from 0.",
    { separator = ":", form = "FIRST:LAST, such as 0:99" })
  add_pair(command, "--sheet COLSxROWS", "Pack the frames into one PNG sprite sheet (flipbook).",
    { separator = "[xX]", form = "COLUMNSxROWS, such as 8x8" })
  add_number(command, "--motion-blur N", "Number of sub-frames averaged into each frame.",
    { min = 1, max = 1024, integer = true, default = "1" })
  add_number(command, "--shutter PART", "Fraction of the frame time that motion blur covers.",
    { min = 0, max = 1, default = "0.5" })
  add_number(command, "--accumulate N",
    "Number of sub-frames for exact depth of field, soft shadows and anti-aliasing.",
    { min = 1, max = 1024, integer = true, default = "1" })
  command:flag("--transparent", "Render with alpha, without the background and the sky.")
  command:flag("--skip-existing", "Skip output files that already exist.")
end

---@param command table
local function add_export_options(command)
  add_scene_options(command)
  command:option("-o --output", "A .glb file. (default: the scene's name with .glb)"):argname("OUT")
  add_number(command, "--fps N", "Keyframes per second.", { min = 0, max = 1000, default = "30" })
  add_number(command, "--duration T", "Length in seconds. (default: the scene's loop, or 5)",
    { min = 0, max = 3600 })
  command:flag("--vat", "Bake the motion into vertex animation textures (VAT) beside the file.")
end

---@param command table
local function add_bench_options(command)
  add_number(command, "--count N", "Number of butterflies; may be repeated. (default: 100000; with "
    .. "--peer, also 10000 and 1000000)", { min = 1, max = 2 ^ 24, integer = true }):count("*")
  add_number(command, "--frames N", "Number of frames to time.",
    { min = 1, max = 10000, integer = true, default = "15" })
  command:flag("--peer", "Also run the scene in Godot 3 and three.js, and print the ratios.")
  command:flag("--variants", "Also measure a close-up, another texture, MSAA and the preset.")
  command:option("--mesh", "Also measure a swarm of this mesh."):argname("FILE")
  command:flag("--modules", "Also measure the cost of each particle module.")
  command:flag("--behaviors", "Also measure flight, flocking, avoidance, queries and saves.")
  command:flag("--look", "Also measure the butterfly preset, and light and lens effects.")
  command:flag("--sparks", "Also measure a million additive and alpha-blended sparks.")
  command:flag("--seeks", "Also measure seeking in the timeline.")
end

---@return table parser
local function make_parser()
  local parser = argparse("lepida", "Vertex animation and particle swarms, scripted in Lua.")
    :command_target("command")
    :epilog("Examples, usable in place of a scene file: " .. table.concat(scenes.examples, ", "))
  parser:flag("--version", "Print the version and exit."):action(function()
    print("lepida " .. lepida.version)
    os.exit(0)
  end)
  add_player_options(parser:command("run", "Play a scene in a window.")
    :epilog("Drag to orbit, scroll to zoom, and press H to list the keys. Saving a file reloads."))
  add_player_options(parser:command("repl", "Edit a scene at a Lua prompt while it plays."), true)
  parser:command("new", "Create a starter project: a scene, a spec and editor settings.")
    :argument("dir", "The project's folder.")
  add_render_options(parser:command("render", "Render a scene to an image or a video, headless."))
  add_export_options(parser:command("export", "Bake a scene's motion to glTF for a game engine."))
  add_bench_options(parser:command("bench", "Run the storm benchmark."))
  parser:command("info", "Print the versions, devices, GL driver, SIMD level and thread count.")
  return parser
end

---Each subcommand takes its parsed options, plus `data`, and may return an exit status.
---@type table<string, fun(options: table): integer?>
local commands = {}

function commands.run(options)
  interrupts.watch_coroutines()
  options.window = true
  compat.using(require("lepida.player").open(options), function(player)
    while not player.closed do
      player:frame()
    end
  end)
end

function commands.repl(options)
  return require("lepida.repl").run(options)
end

function commands.new(options)
  require("lepida.starter").write(options.dir, options.data)
end

---@param options table
---@param extension string
---@return string
local function output_path(options, extension)
  return options.output or scenes.name(options.scene) .. extension
end

function commands.export(options)
  local output = output_path(options, ".glb")
  lepida.export {
    scene = scenes.load(options.scene, options.data, options.set),
    output = output,
    time = options.time,
    duration = options.duration,
    fps = options.fps,
    vat = options.vat,
  }
  print(output)
end

function commands.render(options)
  local output = output_path(options, ".png")
  local render_options = {
    scene = scenes.load(options.scene, options.data, options.set),
    output = output,
    width = options.size[1],
    height = options.size[2],
  }
  for _, name in ipairs {
    "samples", "time", "fps", "duration", "frames", "sheet", "motion_blur", "shutter",
    "accumulate", "transparent", "skip_existing",
  } do
    render_options[name] = options[name]
  end
  lepida.render(render_options)
  print(output)
end

function commands.bench(options)
  if options.peer and filesystem.is_windows then
    errors.raise "--peer starts the other engines with shell scripts, so it needs Linux"
  end
  require("lepida.bench").run(options)
end

function commands.info()
  local info = lepida.info()
  print("lepida   " .. lepida.version)
  print("lua      " .. compat.version)
  print(("simd     %s (of %s)"):format(info.simd, table.concat(info.simd_levels, ", ")))
  print("threads  " .. info.threads)
  for index, name in ipairs(lepida.devices()) do
    print(("device   %d: %s"):format(index, name))
  end
  local renderer = lepida.renderer { width = 1, height = 1 }
  print("driver   " .. renderer.driver)
  local missing = {}
  for name, has in pairs(renderer.capabilities) do
    missing[#missing + 1] = not has and name or nil
  end
  if #missing > 0 then
    table.sort(missing)
    print("lacks    " .. table.concat(missing, ", "))
  end
  renderer:close()
end

for _, name in ipairs { "run", "repl", "export", "render" } do
  commands[name] = interrupts.catching(commands[name])
end

---Runs a command line.
---@param arguments string[]
---@param data string the folder that holds examples/ and bench/
---@return integer status
function cli.main(arguments, data)
  io.stderr:setvbuf "no" -- Windows would hold back the messages that go to a pipe or a file
  local options = make_parser():parse(arguments)
  options.data = data
  lepida.on_warning(function(message)
    io.stderr:write(errors.message(message), "\n")
  end)
  local ok, result = pcall(commands[options.command], options)
  if not ok then
    io.stderr:write("lepida: ", errors.message(result), "\n")
  end
  return ok and (result or 0) or 1
end

return cli
