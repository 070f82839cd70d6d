#include "scene/bake_output.hpp"

#include <algorithm>

#include "scene/text.hpp"

namespace throng::samples {
namespace {

/// As --from and --to take it.
std::string text_of(Vec3 point) { return formatted("%.2f,%.2f,%.2f", point.x, point.y, point.z); }

const char* plural(std::size_t count) { return count == 1 ? "" : "s"; }

std::string size_text(const MeshGap& gap) {
  return gap.cause == GapCause::too_steep ? formatted("%.0f degrees", gap.measured)
                                          : formatted("%.2f m", gap.measured);
}

}  // namespace

std::string text_of(const BakeReport& report, std::size_t most_parts) {
  constexpr std::size_t kMostGapsOfPart = 3;
  const std::size_t count = report.parts.size();
  const bool lists_all = most_parts >= count;
  std::string text = formatted("%zu connected part%s\n", count, plural(count));
  if (count == 1) return text;

  std::vector<std::vector<MeshGap>> gaps_of(std::min(count, most_parts));
  for (const MeshGap& gap : report.gaps) {
    // Where a level falls into many like pieces, the largest may meet only pieces that are not listed.
    const bool are_alike = 2 * report.parts[gap.smaller_part].area > report.parts[gap.larger_part].area;
    const std::size_t part = gap.smaller_part >= most_parts && are_alike ? gap.larger_part : gap.smaller_part;
    if (part < most_parts && (lists_all || gaps_of[part].size() < kMostGapsOfPart))
      gaps_of[part].push_back(gap);
  }
  std::size_t gaps_left = report.gaps.size();
  double area_left = 0;
  for (std::size_t part = 0; part < count; ++part) {
    const auto& [area, point] = report.parts[part];
    if (part >= most_parts) {
      area_left += area;
      continue;
    }
    text += formatted("  part %zu: %.1f square metres at %s\n", part + 1, area, text_of(point).c_str());
    gaps_left -= gaps_of[part].size();
    for (const MeshGap& gap : gaps_of[part]) {
      const std::uint32_t other = gap.smaller_part == part ? gap.larger_part : gap.smaller_part;
      text +=
          formatted("    to part %u at %s: %s (%s); try --%s %g\n", other + 1, text_of(gap.position).c_str(),
                    name_of(gap.cause), size_text(gap).c_str(), setting_of(gap.cause), gap.suggestion);
    }
  }
  if (lists_all) return text;
  return text +
         formatted(
             "  and %zu smaller part%s of %.1f square metres, and %zu more gap%s; --parts %zu lists all\n",
             count - most_parts, plural(count - most_parts), area_left, gaps_left, plural(gaps_left), count);
}

}  // namespace throng::samples
