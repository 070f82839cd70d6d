#include "throng/import.hpp"

#include "base/heap_guard.hpp"
#include "formats.hpp"
#include "jobs/float_mode.hpp"
#include "text_lines.hpp"
#include "throng/file.hpp"

namespace throng {
namespace {

std::string_view folder_of(std::string_view path) { return path.substr(0, path.find_last_of("/\\") + 1); }

std::string extension_of(std::string_view path) {
  const std::string_view name = path.substr(folder_of(path).size());
  return lower_case(name.substr(std::min(name.rfind('.'), name.size())));
}

Status read_format(std::span<const std::byte> bytes, std::string_view path, Geometry& geometry) {
  const std::string extension = extension_of(path);
  if (bytes.empty()) return Status::error(StatusCode::bad_data, "the file is empty");
  if (extension == ".obj" || extension == ".map") {
    const Result<std::string> text = decode_text(bytes);
    THRONG_TRY(text);
    return extension == ".obj" ? read_obj(*text, geometry) : read_grid_map(*text, geometry);
  }
  if (extension == ".gltf" || extension == ".glb")
    return read_gltf(bytes, std::string(folder_of(path)), geometry);
  return Status::error(StatusCode::unsupported,
                       "the extension %s is not one of geometry (.obj, .gltf, .glb, .map); baked meshes are "
                       ".navmesh or .bin",
                       quote_word(extension).c_str());
}

}  // namespace

bool names_see_through(std::string_view material) {
  return lower_case(material).find("see_through") != std::string::npos;
}

Result<Geometry> parse_geometry(std::span<const std::byte> bytes, const char* path) {
  if (path == nullptr) return Status::error(StatusCode::invalid_argument, "the level's path is null");
  const FloatMode mode;
  Geometry geometry;
  THRONG_TRY(guard_heap([&] { return read_format(bytes, path, geometry); }).at(path));
  return geometry;
}

Result<Geometry> load_geometry(const char* path) {
  const Result<std::vector<std::byte>> bytes = read_file(path);
  THRONG_TRY(bytes);
  return parse_geometry(*bytes, path);
}

Result<NavMesh> load_level(const char* path, const BakeDef& def) {
  return guard_heap([&]() -> Result<NavMesh> {
    const std::string extension = extension_of(path != nullptr ? path : "");
    if (extension == ".navmesh" || extension == ".bin") return NavMesh::load(path, def.scheduler);
    const Result<Geometry> geometry = load_geometry(path);
    THRONG_TRY(geometry);
    Result<NavMesh> mesh = NavMesh::bake(*geometry, def);
    if (!mesh) return mesh.status().at(path);
    return mesh;
  });
}

}  // namespace throng
