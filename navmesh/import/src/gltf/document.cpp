// glTF 2.0: the container, the version and the extensions. tinygltf's loader is not used, because it takes a
// value of the wrong type for a missing one, and refuses files whose data is compressed or has no view.
#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "base/stream.hpp"
#include "formats.hpp"
#include "gltf/compression.hpp"
#include "gltf/scene.hpp"
#include "text_lines.hpp"
#include "throng/import.hpp"

namespace throng {
namespace gltf {
namespace {

struct Chunks {
  Bytes json, binary;
};

Chunks split_glb(Bytes bytes) {
  constexpr std::size_t kFileHeader = 12, kChunkHeader = 8;
  const auto truncated = [] {
    return Refusal{Status::error(StatusCode::bad_data, "the GLB file is truncated")};
  };
  Reader header(bytes.subspan(4));
  const auto version = header.get<std::uint32_t>();
  const std::size_t size = header.get<std::uint32_t>();
  if (header.ok() && version != 2)
    throw Refusal{Status::error(StatusCode::unsupported, "it is glTF %u, not 2", version)};
  if (size > bytes.size() || size < kFileHeader + kChunkHeader) throw truncated();
  Chunks chunks;
  for (Bytes rest = bytes.first(size).subspan(kFileHeader); rest.size() >= kChunkHeader;) {
    const std::size_t chunk_size = Reader(rest).get<std::uint32_t>();
    if (chunk_size > rest.size() - kChunkHeader) throw truncated();
    if (std::memcmp(&rest[4], "JSON", 4) == 0) chunks.json = rest.subspan(kChunkHeader, chunk_size);
    if (std::memcmp(&rest[4], "BIN", 4) == 0) chunks.binary = rest.subspan(kChunkHeader, chunk_size);
    rest = rest.subspan(kChunkHeader + chunk_size);
  }
  return chunks;
}

void check_version(const JsonValue& asset) {
  const JsonValue least = asset["minVersion"];
  if (least && least.text() != "2.0")
    least.refuse("it needs glTF " + quote_word(least.text()) + "; this build reads 2.0",
                 StatusCode::unsupported);
  const std::string& version = asset["version"].text();
  if (version != "2" && !version.starts_with("2."))
    asset["version"].refuse("it is glTF " + quote_word(version) + ", not 2", StatusCode::unsupported);
}

/// An extension's name says what it extends, after its maker's prefix: KHR_materials_unlit, EXT_texture_webp.
bool leaves_geometry_alone(const std::string& name) {
  const std::string subject = name.substr(name.find('_') + 1);
  return std::ranges::any_of(
      std::array{"materials_", "texture_", "lights_", "technique", "structural_metadata", "mesh_features",
                 "instance_features", "animation_", "audio", "xmp", "image_"},
      [&](const char* start) { return subject.starts_with(start); });
}

void check_extensions(const JsonValue& required) {
  for (const JsonValue& extension : required.items()) {
    const std::string& name = extension.text();
    if (name == "KHR_mesh_quantization" || name == "EXT_mesh_gpu_instancing" || leaves_geometry_alone(name) ||
        (name == kMeshopt && kReadsMeshopt) || (name == kDraco && kReadsDraco)) {
      continue;
    }
    const char* cause = name == kMeshopt ? "this build has no meshoptimizer"
                        : name == kDraco ? "this build has no Draco"
                                         : "it is not supported";
    throw Refusal{Status::error(StatusCode::unsupported, "it needs %s, but %s: export it without",
                                quote_word(name).c_str(), cause)};
  }
}

void read_document(Bytes bytes, const std::string& folder, Geometry& geometry) {
  const bool binary = bytes.size() >= 4 && std::memcmp(bytes.data(), "glTF", 4) == 0;
  const Chunks chunks = binary ? split_glb(bytes) : Chunks{bytes, {}};
  const Result<std::string> text = decode_text(chunks.json);
  insist(text.status());
  const nlohmann::json json = nlohmann::json::parse(*text);
  const JsonValue root(&json, "");
  check_version(root["asset"]);
  check_extensions(root["extensionsRequired"]);
  Buffers buffers(root, chunks.binary, folder);
  read_scene(root, buffers, geometry);
}

}  // namespace
}  // namespace gltf

Status read_gltf(std::span<const std::byte> bytes, const std::string& folder, Geometry& geometry) {
  if (bytes.size() > kMaxFileSize) return Status::error(StatusCode::capacity, "the file is over 1 GiB");
  try {
    gltf::read_document(bytes, folder, geometry);
  } catch (const gltf::Refusal& refusal) {
    return refusal.status;
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();  // It starts with the exception's name in brackets.
    return Status::error(StatusCode::bad_data, "not valid glTF:%s", message.data() + message.find(']') + 1);
  }
  return geometry.indices.empty() ? Status::error(StatusCode::bad_data, "its scene has no triangles")
                                  : Status{};
}

}  // namespace throng
