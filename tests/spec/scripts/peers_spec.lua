local support = require "support"

local function with_peers(statement, environment)
  support.not_on_windows "the peers are started by shell scripts, so Windows has no --peer"
  local code = 'require "lepida"; local peers = require "lepida.bench.peers"; ' .. statement
  local status, output, errors = support.shell(
    ('env LUA_CPATH=%s %s "$(command -v %s)" -e %s'):format(
      support.quote(support.module_folder .. "/?.so"), environment or "", support.lua,
      support.quote(code)))
  assert.equal(0, status, errors)
  return output
end

-- Compares a Lepida frame of 4 ms with the peers whose scripts are in `data`/bench.
local function compare(data, count, environment)
  return with_peers(("peers.compare(%d, 0.004, { frames = 15, data = %q })"):format(count, data),
    environment)
end

-- Returns a folder of stand-ins for the peers' scripts, which log the settings that they get.
local function stand_ins(godot, three, browser)
  local folder = support.folder()
  support.shell("mkdir " .. support.quote(folder.path .. "/bench"))
  support.write(folder.path .. "/log", "")
  for name, body in pairs { godot = godot, three = three, browser = browser } do
    local path = ("%s/bench/run-%s"):format(folder.path, name)
    support.write(path, ('#!/bin/sh\necho %s $COUNT $GRID $FRAMES >>"${0%%/*}/../log"\n%s\n')
      :format(name, body))
    support.shell("chmod +x " .. support.quote(path))
  end
  return folder
end

describe("the benchmark's peers", function()
  it("are each compared with Lepida on both grids", function()
    local folder = stand_ins("echo ms_per_frame 100",
      "echo driver ANGLE, llvmpipe; echo ms_per_frame 50")
    local output = compare(folder.path, 1000)
    for _, grid in ipairs { "10x10", "2x1" } do
      assert.matches("Godot " .. grid .. " +100.00 ms +Lepida is 25.0x as fast", output)
      assert.matches("three.js " .. grid .. " +50.00 ms +Lepida is 12.5x as fast", output)
    end
    assert.matches("driver +ANGLE, llvmpipe\n$", output)
  end)

  for count, runs in pairs {
    [1000] = "three 1000 10x10 15\nthree 1000 2x1 15\n",
    [200000] = "three 200000 10x10 3\nthree 200000 2x1 15\n",
    [200001] = "three 200001 2x1 15\n",
    [1000000] = "three 1000000 2x1 3\n",
    [1000001] = "",
  } do
    it(("get only the work that they can finish soon, at %d"):format(count), function()
      local folder = stand_ins("echo ms_per_frame 1", "echo ms_per_frame 1")
      compare(folder.path, count)
      assert.equal(runs:gsub("three", "godot") .. runs, support.read(folder.path .. "/log"))
    end)
  end

  it("still run when another fails", function()
    local folder = stand_ins("echo no display >&2; exit 1", "echo ms_per_frame 8")
    local output = compare(folder.path, 1000)
    assert.matches("Godot +gave no time: no display\n", output)
    assert.matches("three.js 2x1 +8.00 ms", output)
  end)

  it("include Lepida in the browser, against three.js's time in the same page", function()
    local folder = stand_ins(nil, nil, [[printf '%s\n' 'three_ms_per_frame 300' 'ms_per_frame 40' \
      'decibels 34' 'butterflies 1.02' 'shadow 0.99' 'full_time 5']])
    local output =
      with_peers(("peers.compare_in_browser(1000, { frames = 7, data = %q })"):format(folder.path))
    assert.equal("browser 1000 2x1 7\n", support.read(folder.path .. "/log"))
    assert.matches("in the browser +40.00 ms.-three.js 2x1 +300.00 ms +Lepida is 7.5x as", output)
    assert.matches("34.0 dB +butterflies cover %+2.0%%, their shadows %-1.0%%", output)
  end)

  it("say what to install when their programs are missing", function()
    local empty = support.folder()
    local output = compare("scripts", 1000, "PATH=" .. support.quote(empty.path))
    assert.matches("Godot [^\n]*install [^\n]*godot3", output)
    assert.matches("three.js [^\n]*install [^\n]*chromium", output)
  end)
end)

describe("the benchmark's storms", function()
  it("each give their time and memory relative to the one before", function()
    local status, output, errors = support.shell(
      support.quote(support.module_folder .. "/lepida")
        .. " bench --count 100 --count 400 --frames 1")
    assert.equal(0, status, errors)
    local first, second, time, memory = output:match(
      "frame +(%S+) ms.-frame +(%S+) ms +(%S+)x the time and (%S+)x the memory, for 4x as many")
    support.near(second / first, tonumber(time), 0.06 + 0.01 * second / first)
    local before, after = output:match "peak memory +(%d+).-peak memory +(%d+)"
    support.near(after / before, tonumber(memory), 0.08)
  end)
end)
