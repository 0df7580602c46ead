#include "formats/image/exr/decoder.h"

#include "formats/image/exr/ipc_messages.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <algorithm>
#include <cstring>
#include <set>
#include <string>
#include <vector>

namespace {

class MemoryStream : public Imf::IStream {
public:
  MemoryStream(const char *file, size_t length) : Imf::IStream(""), bytes(file), size(length) {
  }

  bool read(char *to, int count) override {
    if (count < 0 || position > size || size - position < static_cast<size_t>(count)) {
      has_overrun = true;
      throw Iex::InputExc("The file ends early.");
    }
    std::copy_n(bytes + position, count, to);
    position += count;
    return position < size;
  }

  uint64_t tellg() override {
    return position;
  }

  void seekg(uint64_t to) override {
    position = to;
  }

  bool is_cut_off() const {
    return has_overrun;
  }

private:
  bool has_overrun = false;
  const char *bytes;
  uint64_t size, position = 0;
};

// Returns the prefix of the colour channels. In Blender's multi-layer files, that is a layer's
// name and "Combined.".
std::string color_prefix(const Imf::ChannelList &channels) {
  std::set<std::string> layers;
  channels.layers(layers);
  std::string prefix;
  for (const std::string &layer : layers) {
    if (channels.findChannel(layer + ".R") &&
        (prefix.empty() || layer.find("Combined") != std::string::npos)) {
      prefix = layer + ".";
    }
  }
  return channels.findChannel("R") ? "" : prefix;
}

bool send_pixels(Imf::InputFile &file, int64_t max_side, FILE *output) {
  const Imath::Box2i window = file.header().dataWindow();
  const LepidaExrSize size = {int64_t{window.max.x} - window.min.x + 1,
                              int64_t{window.max.y} - window.min.y + 1};
  if (size.width > max_side || size.height > max_side) {
    return fwrite(&size, sizeof size, 1, output) == 1;
  }
  const Imf::ChannelList &channels = file.header().channels();
  const std::string prefix = color_prefix(channels);
  const bool is_grey = !channels.findChannel(prefix + "R");
  if (is_grey && (!channels.findChannel("Y") || channels.findChannel("RY"))) {
    fputs("the OpenEXR image has neither R, G and B channels, nor a Y channel alone", stderr);
    return false;
  }
  // With no stride between rows, each is decoded into the same place.
  std::vector<float> row(4 * size.width);
  const size_t stride = 4 * sizeof(float);
  Imf::FrameBuffer slices;
  for (int channel = 0; channel < 4; channel++) {
    const uintptr_t origin = reinterpret_cast<uintptr_t>(&row[channel]) - window.min.x * stride;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a slice starts at x = 0, which may be outside it
    char *base = reinterpret_cast<char *>(origin);
    slices.insert(is_grey && channel == 0 ? "Y" : prefix + "RGBA"[channel],
                  Imf::Slice(Imf::FLOAT, base, stride, 0, 1, 1, channel == 3 ? 1 : 0));
  }
  file.setFrameBuffer(slices);
  // A file that is cut off fails here, before memory is allocated for its size.
  file.readPixels(window.max.y);
  fwrite(&size, sizeof size, 1, output);
  for (int64_t y = window.min.y; y <= window.max.y; y++) {
    file.readPixels(static_cast<int>(y));
    for (size_t i = 0; is_grey && i < row.size(); i += 4) {
      row[i + 1] = row[i + 2] = row[i];
    }
    fwrite(row.data(), sizeof(float), row.size(), output);
  }
  return true;
}

} // namespace

bool lepida_exr_send_pixels(const char *bytes, size_t size, int64_t max_side, FILE *output) {
  MemoryStream stream(bytes, size);
  try {
    Imf::InputFile file(stream, 0);
    return send_pixels(file, max_side, output);
  } catch (const std::exception &failure) {
    // The library's messages begin with the name of the file, which it has not been given.
    const char *after_name = std::strstr(failure.what(), "\"\". ");
    if (stream.is_cut_off()) {
      fputs("the OpenEXR image is cut off", stderr);
    } else {
      fprintf(stderr, "the OpenEXR image is damaged: %s",
              after_name ? after_name + 4 : failure.what());
    }
    return false;
  }
}
