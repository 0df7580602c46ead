-- How ffmpeg is told to write each kind of video.
local native = require "lepida.film.native"

local video = {}

-- ffmpeg would use the matrix of standard definition and tag nothing, and players would guess.
-- The file is tagged, and so is each frame, which is what a ProRes decoder goes by.
local TO_YUV = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv "
  .. "-vf scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,"
  .. "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1,format="

-- Each has the arguments for an opaque film, and those for a transparent one if it can be.
-- A palette for the whole of a GIF would keep every frame in memory, so each has its own.
local GIF = "-f gif -filter_complex "
  .. "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=bayer"
local VP9 = "-f webm -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 3 "
video.formats = {
  mp4 = { opaque = "-f mp4 -c:v libx264 -crf 17 -movflags +faststart " .. TO_YUV .. "yuv420p" },
  webm = { opaque = VP9 .. TO_YUV .. "yuv420p", transparent = VP9 .. TO_YUV .. "yuva420p" },
  mov = {
    opaque = "-f mov -c:v prores_ks -profile:v hq " .. TO_YUV .. "yuv422p10le",
    transparent = "-f mov -c:v prores_ks -profile:v 4444 " .. TO_YUV .. "yuva444p10le",
  },
  gif = { opaque = GIF, transparent = GIF },
}

---Closing the result before `native.finish_encoder` leaves no file.
---@param options any the record of `lepida.render`
---@return lepida.Resource encoder
function video.start(options)
  local extension = options.output:match("%w+$"):lower()
  local format = video.formats[extension][options.transparent and "transparent" or "opaque"]
  if not format then
    error("an MP4 cannot be transparent; a .webm, a .mov or a sequence of PNGs can", 0)
  elseif extension == "mp4" and (options.width | options.height) & 1 == 1 then
    error(("an MP4 needs an even width and height, not %dx%d"):format(options.width,
      options.height), 0)
  elseif extension == "gif" and options.fps > 50 then
    error("a GIF has at most 50 frames a second; players show a faster one slowly", 0)
  end
  local command = ("ffmpeg -y -loglevel error -xerror -f rawvideo -pix_fmt rgba -s %dx%d "
    .. "-framerate %d/1000000 -i pipe:0 %s"):format(options.width, options.height,
    math.floor(options.fps * 1e6 + 0.5), format)
  local arguments = {}
  for word in command:gmatch "%S+" do
    arguments[#arguments + 1] = word
  end
  return native.start_encoder(options.output, table.unpack(arguments))
end

return video
