#include "io/from_detour.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/convex.hpp"

namespace throng {
namespace {

/// Metres. A corner this near a border is on it.
constexpr double kSlack = 0.004;
/// The label of an edge made by a cut, and the next label too.
constexpr std::uint32_t kCutEdge = kMaxCorners;
constexpr std::size_t kMaxPieces = 4'000'000;

class Retiler {
 public:
  using Take = std::function<void(std::uint32_t, const PolyDraft&)>;

  Retiler(const Mesh& mesh, const Take& take) : mesh_(mesh), take_(take) {}

  void add(const PolyDraft& poly) {
    for (Convex& strip : slice(convex_of({poly.corners, poly.corner_count}), 1, 0, mesh_.origin.x)) {
      for (Convex& piece : slice(std::move(strip), 0, 1, mesh_.origin.z)) add_piece(poly, piece);
    }
  }

 private:
  /// Cuts along every border across one axis.
  std::vector<Convex> slice(Convex rest, double x, double z, double origin) const {
    const auto along = [&](const CutCorner& corner) { return corner.x * x + corner.z * z - origin; };
    const double first = std::floor(along(std::ranges::min(rest, {}, along)) / mesh_.tile_size) + 1;
    const double end = along(std::ranges::max(rest, {}, along)) / mesh_.tile_size;
    std::vector<Convex> slices;
    for (double border = first; border < end; ++border) {
      const Line line{x, z, origin + border * mesh_.tile_size};
      if (side_of(rest, line, kSlack) != Side::both) continue;
      Convex front;
      cut(rest, line, kSlack, kCutEdge, front, slices.emplace_back());
      rest = std::move(front);
    }
    slices.push_back(std::move(rest));
    return slices;
  }

  void add_piece(const PolyDraft& whole, const Convex& piece) {
    if (piece.size() > kMaxCorners) {
      Convex halves[2];
      halve(piece, kCutEdge, halves[0], halves[1]);
      for (const Convex& half : halves) add_piece(whole, half);
      return;
    }
    PolyDraft poly{.area = whole.area, .flags = whole.flags};
    double x = 0;
    double z = 0;
    for (const CutCorner& corner : piece) {
      poly.add_corner(corner.point(),
                      corner.label >= kCutEdge || (whole.open_edges >> corner.label & 1) != 0);
      x += (corner.x - mesh_.origin.x) / mesh_.tile_size / piece.size();
      z += (corner.z - mesh_.origin.z) / mesh_.tile_size / piece.size();
    }
    append_overlapping(whole.triangles, piece, poly.triangles);
    const auto column = static_cast<std::uint32_t>(std::clamp(x, 0.0, mesh_.columns - 1.0));
    const auto row = static_cast<std::uint32_t>(std::clamp(z, 0.0, mesh_.rows - 1.0));
    take_(row * mesh_.columns + column, poly);
  }

  const Mesh& mesh_;
  const Take& take_;
};

/// Moves the origin by whole tiles to the first that is used, and returns how many are.
std::uint32_t fit_axis(const std::vector<PolyDraft>& polys, float Vec3::*axis, float tile_size,
                       float& origin) {
  double low = kMaxCoordinate;
  double high = -kMaxCoordinate;
  for (const PolyDraft& poly : polys) {
    for (const Vec3& corner : std::span(poly.corners, poly.corner_count)) {
      low = std::min<double>(low, corner.*axis);
      high = std::max<double>(high, corner.*axis);
    }
  }
  origin = static_cast<float>(origin + std::floor((low + kSlack - origin) / tile_size) * tile_size);
  return static_cast<std::uint32_t>(std::clamp(std::ceil((high - kSlack - origin) / tile_size), 1.0, 1e9));
}

}  // namespace

void cut_into_tiles(const PolyDraft& poly, const Mesh& mesh,
                    const std::function<void(std::uint32_t, const PolyDraft&)>& take) {
  Retiler(mesh, take).add(poly);
}

Status retile(const std::vector<PolyDraft>& polys, Mesh& mesh, std::vector<TileDraft>& drafts) {
  for (;; mesh.tile_size /= 2) {
    mesh.columns = mesh.rows = 1;
    THRONG_TRY(check_grid(mesh));
    mesh.columns = fit_axis(polys, &Vec3::x, mesh.tile_size, mesh.origin.x);
    mesh.rows = fit_axis(polys, &Vec3::z, mesh.tile_size, mesh.origin.z);
    THRONG_TRY(check_grid(mesh));
    drafts.assign(std::size_t{mesh.columns} * mesh.rows, {});
    std::size_t pieces = 0;
    for (const PolyDraft& poly : polys) {
      cut_into_tiles(poly, mesh, [&](std::uint32_t tile, const PolyDraft& piece) {
        drafts[tile].add(piece);
        pieces += 1 + piece.triangles.size() / 4;
      });
      if (pieces <= kMaxPieces) continue;
      return Status::error(StatusCode::capacity, "the mesh has over %zu polygons once cut into tiles",
                           kMaxPieces);
    }
    const auto polys_in = [](const TileDraft& draft) { return draft.tile.polys.size(); };
    const std::size_t most = polys_in(*std::ranges::max_element(drafts, {}, polys_in));
    if (most == 0) return Status::error(StatusCode::bad_data, "no polygon of the mesh has any area");
    // Half is left for the pieces that obstacles cut.
    if (most <= kMaxTilePolys / 2) return {};
  }
}

}  // namespace throng
