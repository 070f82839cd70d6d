// Cuts a tile's triangles into a fragment for each cell, a row at a time.
#pragma once

#include <cstdint>
#include <vector>

#include "bake/bake_plan.hpp"

namespace throng::baking {

/// Bit 8z + x is for one of a cell's 8 by 8 subcells.
using Coverage = std::uint64_t;
inline constexpr int kSubcells = 8;
inline constexpr Coverage kWholeCell = ~Coverage{0};

/// The subcells at one z, with bit x for each.
constexpr std::uint32_t subrow_of(Coverage mask, int z) { return mask >> kSubcells * z & 0xFF; }
/// The mask that has only those subcells, at that z. Bits beyond the cell are dropped.
constexpr Coverage as_subrow(std::uint32_t bits, int z) { return Coverage{bits & 0xFF} << kSubcells * z; }

/// The part of a triangle in one cell.
struct Fragment {
  Coverage mask;    ///< Every subcell that it touches.
  float low, high;  ///< Metres.
  std::uint32_t shell;
  std::int32_t next;  ///< In the same cell, or -1.
  std::uint8_t area;
  Surface surface;
  std::int8_t facing;  ///< 1 if wound as a floor is, and otherwise -1.
  bool at_middle;      ///< An upright line through the cell's middle crosses it.
};

struct FragmentRow {
  std::vector<std::int32_t> first;  ///< By cell, from the border's start: a fragment, or -1.
  std::vector<Fragment> fragments;
  std::size_t count = 0;  ///< Of those in use.
};

class Rasteriser {
 public:
  /// Covers the tile and its border.
  Rasteriser(const BakePlan& plan, std::uint32_t tile);

  bool has_floor() const { return has_floor_; }
  /// Each call gives the next row.
  void fill(FragmentRow& row);

 private:
  struct Placed {
    const GridTriangle* source;
    GridPoint corners[3];  ///< In order of z.
    double x_by_z[3];      ///< Along the edges 0-1, 1-2 and 0-2.
    double y_by_x, y_by_z;
    double lowest, highest;
    double rounding;  ///< Cells by which its corners may be off. It does not touch a subcell by less.
    int first_subrow, end_subrow;
    std::int8_t facing;
  };
  /// For each subrow of a row, the subcells from `first` up to `end`.
  struct Extents {
    int first[kSubcells], end[kSubcells];

    Coverage mask_of(int cell) const;
  };

  Placed place(const GridTriangle& triangle) const;
  Extents extents_of(const Placed& triangle) const;
  void add(const Placed& triangle, FragmentRow& row) const;

  const BakePlan& plan_;
  int left_, side_;
  int z_;  ///< The next row.
  bool has_floor_ = false;
  std::vector<std::pair<int, std::uint32_t>> waiting_;  ///< First row and triangle; the next is at the back.
  std::vector<Placed> active_;
};

}  // namespace throng::baking
