-- Runs ffmpeg with the right arguments for each video format.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local filesystem = require "lepida.filesystem"
local native = require "lepida.film.native"
local system = require "lepida.os"
local tables = require "lepida.tables"

local ffmpeg = {}

-- By default ffmpeg converts with the BT.601 matrix and writes no colour tags, so players guess.
-- This tags both the file and each frame, because ProRes decoders read the frame's tags.
local TO_YUV = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "
  .. "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"
  .. "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1,format="

-- Each GIF frame gets its own palette. A global palette would keep every frame in memory.
local GIF = "-f gif -c:v gif -filter_complex "
  .. "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer"
local VP9 = "-f webm -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 3 "

---The output arguments by file extension. A format that has no alpha has no `transparent` entry.
ffmpeg.formats = {
  mp4 = { opaque = "-f mp4 -c:v libx264 -crf 17 -movflags +faststart " .. TO_YUV .. "yuv420p" },
  webm = { opaque = VP9 .. TO_YUV .. "yuv420p", transparent = VP9 .. TO_YUV .. "yuva420p" },
  mov = {
    opaque = "-f mov -c:v prores_ks -profile:v hq " .. TO_YUV .. "yuv422p10le",
    transparent = "-f mov -c:v prores_ks -profile:v 4444 " .. TO_YUV .. "yuva444p10le",
  },
  gif = { opaque = GIF, transparent = GIF },
}

---Returns the output arguments, or raises if the format does not allow the options.
---@param options any the record of `lepida.render`
---@return string
function ffmpeg.arguments(options)
  local extension = options.output:match("%w+$"):lower()
  local format = ffmpeg.formats[extension][options.transparent and "transparent" or "opaque"]
  if not format then
    errors.raise "an MP4 cannot be transparent; use a .webm, a .mov or a PNG sequence"
  elseif extension == "mp4" and (options.width % 2 == 1 or options.height % 2 == 1) then
    errors.raise("an MP4 needs an even width and height, not %dx%d", options.width, options.height)
  elseif extension == "gif" and options.fps > 50 then
    errors.raise "a GIF is limited to 50 frames per second, because players slow down faster ones"
  end
  return format
end

---@param name string
---@return boolean # true only if ffmpeg says so, when it is asked for nothing but this encoder
local function lacks_encoder(name)
  local command = "ffmpeg -loglevel error -f rawvideo -pix_fmt rgba -s 16x16 -i pipe:0 -c:v %s "
    .. "-f null -"
  local messages = system.errors_of(compat.unpack(tables.words(command:format(name))))
  return messages ~= nil and messages:find "Unknown encoder" ~= nil
end

---@param output string
---@param command string
---@return userdata encoder
local function start(output, command)
  local ok, result = pcall(native.start_encoder, output, compat.unpack(tables.words(command)))
  if not ok then
    local is_missing = filesystem.is_windows and not system.errors_of("ffmpeg", "-version")
    errors.raise("%s%s", errors.message(result), is_missing
      and "; run `winget install ffmpeg`, or put ffmpeg.exe beside lepida.exe" or "")
  end
  return result
end

---Encodes a video. If anything fails, the output is discarded.
---@param options any the record of `lepida.render`
---@param first integer
---@param last integer
---@param render fun(frame: integer): lepida.Texture
function ffmpeg.encode(options, first, last, render)
  local format = ffmpeg.arguments(options)
  local command = ("ffmpeg -y -loglevel error -xerror -f rawvideo -pix_fmt rgba -s %dx%d "
    .. "-framerate %d/1000000 -i pipe:0 %s"):format(options.width, options.height,
    math.floor(options.fps * 1e6 + 0.5), format)
  -- Without an encoder, ffmpeg complains only of that encoder's options.
  local function check(ok, err)
    local name = format:match "%-c:v (%S+)"
    if not ok and lacks_encoder(name) then
      errors.raise("this ffmpeg lacks the encoder %s; install one that has it, or use another "
        .. "format", name)
    elseif not ok then
      errors.raise("%s (with the encoder %s)", err, name)
    end
  end
  compat.using(start(options.output, command), function(encoder)
    for frame = first, last do
      compat.using(render(frame), function(image) check(pcall(native.encode, encoder, image)) end)
    end
    check(pcall(native.finish_encoder, encoder))
  end)
end

return ffmpeg
