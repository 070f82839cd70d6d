// Builds the counterpart of Recast's compact heightfield straight from fragments, with no solid heightfield
// between. Unlike Recast, it records why each missing link is missing, and drops the floor inside solids by
// the nonzero winding rule, counted for each shell along an upright line.
#include "bake/walkable_field.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace throng::baking {
namespace {

constexpr std::size_t kMaxSpans = 1 << 24;

using Fragments = std::span<const Fragment* const>;

/// One cell of a row.
struct Column {
  const FragmentRow& row;
  int x;

  template <typename Visit>
  void for_each_face(Visit visit) const {
    for (std::int32_t index = row.first[x]; index >= 0; index = row.fragments[index].next) {
      visit(row.fragments[index]);
    }
  }

  /// The faces that reach between two heights, and the top of them.
  std::pair<Coverage, float> between(float bottom, float top) const {
    std::pair<Coverage, float> found(0, bottom);
    for_each_face([&](const Fragment& face) {
      if (face.high > bottom && face.low < top)
        found = {found.first | face.mask, std::max(found.second, face.high)};
    });
    return found;
  }

  /// The highest ground that is no higher than `top`.
  float ground_below(float top) const {
    float ground = -kSky;
    for_each_face([&](const Fragment& face) {
      if (face.high <= top && face.surface != Surface::wall) ground = std::max(ground, face.high);
    });
    return ground;
  }
};

/// Tells which shells are round a point, from their winding numbers along the line above it.
class Enclosure {
 public:
  explicit Enclosure(const BakePlan& plan) : plan_(plan) {}

  void clear() { windings_.clear(); }

  /// Takes the fragments from the top down.
  void pass(const Fragment& fragment) {
    if (!fragment.at_middle) return;
    auto winding = std::ranges::find(windings_, fragment.shell, &Winding::shell);
    if (winding == windings_.end()) winding = windings_.insert(winding, {fragment.shell, 0});
    winding->number += fragment.facing;
    if (winding->number == 0) windings_.erase(winding);
  }

  /// The innermost shell decides, so a room may be in a solid, and a solid in that room.
  bool is_solid(Fragments column, Fragments ground, float y) const {
    const Shell* inner = nullptr;
    const Winding* deciding = nullptr;
    for (const Winding& winding : windings_) {
      const Shell& shell = plan_.shells[winding.shell];
      // The back of a lone floor overhead encloses nothing.
      if (winding.number > 0 && shell.facing <= 0 && !plan_.either_winding) continue;
      if (inner != nullptr &&
          std::pair(shell.footprint, winding.number) >= std::pair(inner->footprint, deciding->number))
        continue;
      inner = &shell;
      deciding = &winding;
    }
    if (inner == nullptr || inner->facing * deciding->number <= 0) return false;
    // A line that goes in and never comes out has slipped through a seam, and tells nothing.
    int crossings = 0;
    for (const Fragment* face : column) {
      if (face->shell == deciding->shell && face->at_middle) crossings += face->facing;
    }
    if (crossings != 0) return false;
    if (!plan_.either_winding) return inner->facing > 0;
    // With no rule for winding, a solid is wound like the ground that it stands on. The faces of closed
    // shells tell less, since a room may lie on another's ceiling.
    const bool on_own_face = std::ranges::any_of(ground, [&](const Fragment* floor) {
      return floor->shell == deciding->shell && floor->high >= y - plan_.slack;
    });
    return std::ranges::any_of(ground, [&](const Fragment* floor) {
      if (floor->surface != Surface::floor || floor->shell == deciding->shell ||
          floor->facing != inner->facing)
        return false;
      if (plan_.shells[floor->shell].facing == 0) return floor->high >= y - plan_.climb;
      return floor->high >= y - plan_.slack && (inner->facing > 0 || !on_own_face);
    });
  }

 private:
  struct Winding {
    std::uint32_t shell;
    int number;
  };

  const BakePlan& plan_;
  std::vector<Winding> windings_;
};

/// Makes a row's spans from its fragments, and links them to those of the row before.
class FieldBuilder {
 public:
  FieldBuilder(const BakePlan& plan, WalkableField& field)
      : plan_(plan),
        field_(field),
        side_(field.size + 2 * field.border),
        headroom_(plan.height - plan.slack),
        enclosure_(plan) {}

  Status build(Rasteriser& rasteriser) {
    for (z_ = 0; z_ < side_; ++z_) {
      std::swap(row_, before_);
      rasteriser.fill(row_.raster);
      add_row();
      if (field_.spans.size() > kMaxSpans) {
        return Status::error(StatusCode::capacity,
                             "a tile has too many storeys for its size: lower tile_size");
      }
    }
    return {};
  }

 private:
  struct Row {
    FragmentRow raster;
    std::vector<SpanId> starts;   ///< By cell, and then the end.
    std::vector<float> ceilings;  ///< By span, from the row's first.
  };
  /// Fragments with no headroom between them, and with headroom above.
  struct Stack {
    std::size_t first, end;
    float top, ceiling;
    bool in_solid = false;
  };

  void add_row() {
    row_.starts.resize(side_ + 1);
    row_.ceilings.clear();
    row_.starts[0] = static_cast<SpanId>(field_.spans.size());
    if (z_ == 0) before_.starts.assign(side_ + 1, 0);
    for (int x = 0; x < side_;) {
      x = add_open_ground(skip_void(x));
      if (x == side_) break;
      add_column(x);
      row_.starts[x + 1] = static_cast<SpanId>(field_.spans.size());
      if (x > 0) link(row_, x - 1, x, east);
      if (z_ > 0) link(before_, x, x, north);
      ++x;
    }
  }

  /// Passes the cells from `x` that have nothing in them, and no span beside them to obstruct.
  int skip_void(int x) {
    const SpanId end = row_.starts[x];
    if (x > 0 && row_.starts[x - 1] != end) return x;
    while (x < side_ && row_.raster.first[x] < 0 && before_.starts[x] == before_.starts[x + 1])
      row_.starts[++x] = end;
    return x;
  }

  /// Most cells are all floor, under the sky, and a gentle rise from the two before them, which are alike.
  /// This adds such cells from `x` on as add_column() and link() would, and returns the first that is not.
  int add_open_ground(int x) {
    if (x == 0 || row_.starts[x] - row_.starts[x - 1] != 1 || row_.ceilings.back() != kSky) return x;
    const SpanId first = row_.starts[x];
    const Fragment* fragments = row_.raster.fragments.data();
    const float gentle = plan_.ramp + plan_.slack;
    const int z = z_ - field_.border;
    float y = field_.spans.back().y;
    SpanId id = first;
    for (; x < side_ && row_.raster.first[x] >= 0; row_.starts[++x] = ++id) {
      const Fragment* floor = &fragments[row_.raster.first[x]];
      const auto is_plain = [](const Fragment& f) {
        return f.mask == kWholeCell && f.surface == Surface::floor;
      };
      const auto lies_on = [&](const Fragment& f) {
        return is_plain(f) && f.high == floor->high && f.area == floor->area;
      };
      while (floor->next >= 0 && is_plain(*floor) && lies_on(fragments[floor->next]))
        floor = &fragments[floor->next];
      const SpanId below = before_.starts[x];
      if (floor->next >= 0 || !is_plain(*floor) || floor->area == kForbidden ||
          before_.starts[x + 1] - below != 1 || before_.ceilings[below - before_.starts[0]] != kSky ||
          std::abs(floor->high - y) > gentle || std::abs(floor->high - field_.spans[below].y) > gentle) {
        break;
      }
      if (floor->high != y) field_.level = false;
      field_.spans[id - 1].beside[east] = field_.spans[below].beside[north] = id;
      y = floor->high;
      Span& span = field_.spans.emplace_back(x - field_.border, z, y, floor->area);
      span.beside[west] = id - 1;
      span.beside[south] = below;
    }
    row_.ceilings.resize(row_.ceilings.size() + (id - first), kSky);
    return x;
  }

  void add_column(int x) {
    column_.clear();
    bool has_shell = false;
    for (std::int32_t index = row_.raster.first[x]; index >= 0; index = row_.raster.fragments[index].next) {
      const Fragment& fragment = row_.raster.fragments[index];
      if (fragment.mask != 0) column_.push_back(&fragment);
      has_shell = has_shell || plan_.shells[fragment.shell].facing != 0;
    }
    const auto lower = [](const Fragment* a, const Fragment* b) { return a->low < b->low; };
    if (!std::ranges::is_sorted(column_, lower)) std::ranges::sort(column_, lower);

    stacks_.clear();
    for (std::size_t index = 0; index < column_.size(); ++index) {
      const Fragment& fragment = *column_[index];
      if (stacks_.empty() || fragment.low - stacks_.back().top >= headroom_) {
        if (!stacks_.empty()) stacks_.back().ceiling = fragment.low;
        stacks_.push_back({index, index, fragment.high, kSky});
      }
      stacks_.back().end = index + 1;
      stacks_.back().top = std::max(stacks_.back().top, fragment.high);
    }
    if (has_shell) find_solids();
    for (const Stack& stack : stacks_) {
      if (!stack.in_solid) add_top(x, stack);
    }
  }

  Fragments fragments_of(const Stack& stack) const {
    return Fragments(column_).subspan(stack.first, stack.end - stack.first);
  }

  void find_solids() {
    enclosure_.clear();
    auto above = column_.rbegin();
    for (auto stack = stacks_.rbegin(); stack != stacks_.rend(); ++stack) {
      for (; above != column_.rend() && (*above)->low > stack->top; ++above) enclosure_.pass(**above);
      stack->in_solid = enclosure_.is_solid(column_, fragments_of(*stack), stack->top);
    }
  }

  void add_top(int x, const Stack& stack) {
    // Across its diagonal, a cell of ramp rises more than along its side.
    const float underfoot = stack.top - std::max(plan_.climb, 1.5F * plan_.ramp);
    Coverage covered = 0;
    const Fragment* floor = nullptr;
    for (const Fragment* fragment : fragments_of(stack)) {
      if (fragment->high < underfoot || fragment->surface == Surface::wall) continue;
      covered |= fragment->mask;
      if (fragment->surface != Surface::floor) continue;
      if (floor == nullptr || std::pair(fragment->high, fragment->low) > std::pair(floor->high, floor->low))
        floor = fragment;
    }
    if (covered == 0) return;

    // Markings are laid a little above the floor that they mark.
    const float flush = 5 * plan_.slack;
    const float floor_low = floor != nullptr ? floor->low - flush : underfoot;
    const float floor_high = floor != nullptr ? floor->high + flush : -kSky;
    std::uint8_t area = kClosed;
    Coverage forbidden = 0;
    Coverage steep = 0;
    for (const Fragment* fragment : fragments_of(stack)) {
      if (fragment->high < floor_low) continue;
      if (fragment->high > floor_high) steep |= fragment->mask;
      if (fragment->surface != Surface::floor) continue;
      area = std::max(area, fragment->area);
      if (fragment->area == kForbidden) forbidden |= fragment->mask;
    }
    const auto id = static_cast<SpanId>(field_.spans.size());
    Span& span = field_.spans.emplace_back(x - field_.border, z_ - field_.border, stack.top, area);
    row_.ceilings.push_back(stack.ceiling);
    if (span.y != field_.spans[0].y) field_.level = false;
    span.steep = steep != 0;
    span.partial = covered != kWholeCell;
    if (span.steep) field_.steep.push_back({id, steep});
    if (span.partial) field_.partial.push_back({id, drop_reaches({row_.raster, x}, span.y), covered});
    if (forbidden != 0) field_.forbidden.push_back({id, forbidden});
  }

  /// Links the spans of a cell in `from` to those of the cell in this row that lies in that direction.
  void link(const Row& from, int from_x, int x, int direction) {
    const SpanId from_end = from.starts[from_x + 1];
    const SpanId end = row_.starts[x + 1];
    const int back = opposite(direction);
    const Column here{from.raster, from_x};
    const Column there{row_.raster, x};
    SpanId a = from.starts[from_x];
    SpanId b = row_.starts[x];
    while (a < from_end && b < end) {
      Span& first = field_.spans[a];
      Span& second = field_.spans[b];
      const float first_ceiling = from.ceilings[a - from.starts[0]];
      const float second_ceiling = row_.ceilings[b - row_.starts[0]];
      const float rise = std::abs(second.y - first.y);
      if (rise <= plan_.climb &&
          std::min(first_ceiling, second_ceiling) - std::max(first.y, second.y) >= headroom_) {
        if (rise > plan_.ramp + plan_.slack)
          field_.steps.push_back(first.y < second.y ? Step{a, direction} : Step{b, back});
        first.beside[direction] = b++;
        second.beside[back] = a++;
      } else if (first.y < second.y) {
        add_obstruction(a++, direction, here, there);
      } else {
        add_obstruction(b++, back, there, here);
      }
    }
    for (; a < from_end; ++a) add_obstruction(a, direction, here, there);
    for (; b < end; ++b) add_obstruction(b, back, there, here);
  }

  /// Finds what stops a step from a span into the next cell: something there, a low ceiling here, or a drop.
  void add_obstruction(SpanId id, int direction, Column here, Column there) {
    const Span& span = field_.spans[id];
    const float knee = span.y + plan_.climb;
    const float foot = std::max(span.y, there.ground_below(knee));
    Obstruction found{id, static_cast<std::int16_t>(span.x + kStepX[direction]),
                      static_cast<std::int16_t>(span.z + kStepZ[direction]), kWholeCell};
    if (const auto [ahead, top] = there.between(knee, foot + headroom_); ahead != 0) {
      found.mask = ahead;
      // The first tread of a flight is exactly halfway up the side of the second, which is no wall to it.
      found.highest = std::max((span.y + top) / 2 - plan_.slack, top - plan_.climb);
    } else if (const Coverage overhead = here.between(knee, foot + headroom_).first; overhead != 0) {
      found = {id, span.x, span.z, overhead};
    } else {
      found.lowest = drop_reaches(there, span.y);
    }
    field_.obstructions.push_back(found);
  }

  /// The lowest span for which a drop from `y` into that cell is one.
  float drop_reaches(Column column, float y) const {
    const float ground = column.ground_below(y - plan_.climb);
    return std::min((ground + y) / 2, ground + plan_.climb);
  }

  const BakePlan& plan_;
  WalkableField& field_;
  int side_;
  int z_ = 0;
  float headroom_;
  Row row_, before_;
  std::vector<const Fragment*> column_;  ///< From the bottom up.
  std::vector<Stack> stacks_;
  Enclosure enclosure_;
};

}  // namespace

double WalkableField::height_at(SpanId span, double x, double z) const {
  const double u = std::clamp(x - spans[span].x, 0.0, 1.0);
  const double v = std::clamp(z - spans[span].z, 0.0, 1.0);
  const auto along_x = [&](int dz) {
    const double start = corner_height(span, 0, dz);
    return start + (corner_height(span, 1, dz) - start) * u;
  };
  const double start = along_x(0);
  return start + (along_x(1) - start) * v;
}

SpanId WalkableField::walk_to(SpanId near, double x, double z) const {
  for (;;) {
    const Span& span = spans[near];
    SpanId next = kNoSpan;
    if (x < span.x || x > span.x + 1) next = span.beside[x < span.x ? west : east];
    if (next == kNoSpan && (z < span.z || z > span.z + 1)) next = span.beside[z < span.z ? south : north];
    if (next == kNoSpan) return near;
    near = next;
  }
}

Status build_walkable_field(const BakePlan& plan, std::uint32_t tile, WalkableField& field) {
  field.size = plan.tile_cells;
  field.border = plan.border;
  field.level = true;
  field.spans.clear();
  field.obstructions.clear();
  field.partial.clear();
  field.steep.clear();
  field.forbidden.clear();
  field.steps.clear();
  Rasteriser rasteriser(plan, tile);
  return rasteriser.has_floor() ? FieldBuilder(plan, field).build(rasteriser) : Status();
}

}  // namespace throng::baking
