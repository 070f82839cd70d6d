// A glTF's binary data: buffers, their views, and the accessors that give those a type.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "gltf/json_value.hpp"
#include "throng/file.hpp"
#include "throng/geometry.hpp"

namespace throng::gltf {

using Bytes = std::span<const std::byte>;

inline constexpr std::size_t kMaxVertices = 3 * kMaxTriangles;
inline constexpr std::uint64_t kMaxExpandedSize = std::uint64_t{4} << 30;

/// Reads only what is asked for, so a file that holds just textures or animations may be missing.
class Buffers {
 public:
  /// `chunk` is a GLB's binary part. Other files are sought in `folder`.
  Buffers(JsonValue root, Bytes chunk, std::string folder)
      : root_(std::move(root)), chunk_(chunk), folder_(std::move(folder)) {}

  /// The bytes of the view that `reference` names, decompressed.
  Bytes view(const JsonValue& reference);

  /// The numbers of the accessor that `reference` names, which must have `width` in each element.
  template <typename Number>
  std::vector<Number> read(const JsonValue& reference, std::size_t width);

  /// Counts bytes that are about to be read, decompressed or worked on, and refuses too many. So a small
  /// file cannot ask for much time or memory.
  void spend(std::uint64_t bytes, const JsonValue& place);

 private:
  /// The part of a buffer that `owner` gives by buffer, byteOffset and byteLength.
  Bytes slice(const JsonValue& owner);
  Bytes buffer(std::size_t index);
  std::vector<std::byte> fetch(const JsonValue& uri) const;
  /// `owner` gives bufferView and byteOffset, and `type` gives componentType and normalized.
  template <typename Number>
  std::vector<Number> unpack(const JsonValue& owner, const JsonValue& type, std::size_t count,
                             std::size_t width);

  JsonValue root_;
  Bytes chunk_;
  std::string folder_;
  std::map<std::size_t, std::vector<std::byte>> buffers_, decompressed_views_;
  std::uint64_t spent_ = 0;
};

}  // namespace throng::gltf
