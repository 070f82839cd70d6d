#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include "gltf/compression.hpp"

namespace throng::gltf {
namespace {

/// The only version of the bitstream that the extension allows.
constexpr std::uint16_t kBitstream = DRACO_BITSTREAM_VERSION(2, 2);

/// Draco allocates whatever its stream asks for. This stops it before each stage that would pass the limits.
template <typename Decoder>
class BoundedDecoder final : public Decoder {
 public:
  /// `most_faces` comes from the glTF, which has to say how large the result is.
  BoundedDecoder(const JsonValue& place, std::size_t most_faces, Buffers& buffers)
      : place_(place), most_faces_(most_faces), buffers_(buffers) {}

 private:
  bool DecodeConnectivity() override {
    if (this->bitstream_version() != kBitstream)
      place_.refuse("its Draco data is not version 2.2", StatusCode::unsupported);
    constexpr bool kEdgebreaker = std::is_same_v<Decoder, draco::MeshEdgebreakerDecoder>;
    draco::DecoderBuffer ahead;
    ahead.Init(this->buffer()->data_head(), this->buffer()->remaining_size(), kBitstream);
    std::uint32_t points = 0, faces = 0;
    std::uint8_t attributes = 0;  // Those that have seams, and so a connectivity of their own.
    if (!draco::DecodeVarint(kEdgebreaker ? &points : &faces, &ahead) ||
        !draco::DecodeVarint(kEdgebreaker ? &faces : &points, &ahead) ||
        (kEdgebreaker && !ahead.Decode(&attributes))) {
      return false;
    }
    if (faces > most_faces_ || points > 3 * most_faces_)
      place_.refuse("its Draco data is larger than its accessors say", StatusCode::capacity);
    buffers_.spend(std::uint64_t{faces} * 3 * sizeof(std::uint32_t) * (1U + attributes), place_);
    return Decoder::DecodeConnectivity();
  }

  bool DecodeAllAttributes() override {
    const draco::PointCloud& points = *this->point_cloud();
    for (int index = 0; index < points.num_attributes(); ++index)
      buffers_.spend(std::uint64_t{points.num_points()} * points.attribute(index)->byte_stride(), place_);
    return Decoder::DecodeAllAttributes();
  }

  const JsonValue& place_;
  std::size_t most_faces_;
  Buffers& buffers_;
};

void decode_mesh(const JsonValue& extension, std::size_t most_faces, Buffers& buffers, draco::Mesh& mesh) {
  const Bytes bytes = buffers.view(extension["bufferView"]);
  draco::DecoderBuffer stream;
  stream.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  draco::DecoderBuffer ahead = stream;
  draco::DracoHeader header{};
  draco::Status status = draco::PointCloudDecoder::DecodeHeader(&ahead, &header);
  const auto run = [&](auto decoder) { status = decoder.Decode({}, &stream, &mesh); };
  if (status.ok() && header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING) {
    run(BoundedDecoder<draco::MeshEdgebreakerDecoder>(extension, most_faces, buffers));
  } else if (status.ok()) {
    run(BoundedDecoder<draco::MeshSequentialDecoder>(extension, most_faces, buffers));
  }
  if (!status.ok()) extension.refuse("its Draco data is damaged: " + status.error_msg_string());
}

}  // namespace

DracoPrimitive decode_draco(const JsonValue& root, const JsonValue& primitive,
                            const std::map<std::string, std::size_t>& widths, Buffers& buffers) {
  const JsonValue extension = primitive.extension(kDraco);
  const auto accessor = [&](const JsonValue& reference) {
    return root["accessors"].at(reference.index(root["accessors"]));
  };
  // A strip has a face for each index. Without indices, each vertex is a corner.
  const JsonValue corners = primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
  draco::Mesh mesh;
  decode_mesh(extension, std::min(accessor(corners)["count"].whole(), kMaxTriangles), buffers, mesh);

  DracoPrimitive result;
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh.face(face)) result.indices.push_back(point.value());
  }
  for (const auto& [name, width] : widths) {
    const JsonValue id = extension["attributes"][name];
    if (!id) continue;
    const int index = mesh.GetAttributeIdByUniqueId(static_cast<std::uint32_t>(id.whole()));
    if (index < 0 || mesh.attribute(index)->num_components() != width)
      id.refuse("the Draco data has no such attribute");
    draco::PointAttribute& attribute = *mesh.attribute(index);
    attribute.set_normalized(accessor(primitive["attributes"][name])["normalized"].flag());
    buffers.spend(std::uint64_t{mesh.num_points()} * width * sizeof(float), id);
    std::vector<float>& numbers = result.attributes[name];
    numbers.resize(mesh.num_points() * width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      const bool mapped = attribute.is_mapping_identity() || point.value() < attribute.indices_map_size();
      if (!mapped || attribute.mapped_index(point).value() >= attribute.size() ||
          !attribute.ConvertValue(attribute.mapped_index(point), &numbers[point.value() * width])) {
        id.refuse("the Draco data is damaged");
      }
    }
  }
  return result;
}

}  // namespace throng::gltf
