#include "scene/bake_output.hpp"

#include <algorithm>
#include <cmath>

#include "scene/bounds.hpp"
#include "scene/canvas.hpp"
#include "scene/storeys.hpp"
#include "scene/text.hpp"

namespace throng::samples {
namespace {

// Pixels.
constexpr float kMapsWidth = 1500, kMapsHeight = 1150;
constexpr float kLegendWidth = 400, kLegendHeight = 560;
constexpr float kReportMargin = 20, kReportHeader = 60, kReportCaption = 28, kLine = 28;
constexpr float kMarkRadius = 11;

constexpr std::uint32_t kMostPanels = 9;
constexpr Color kPaper{255, 255, 255}, kReportInk{30, 33, 40}, kPanel{62, 67, 78}, kBeneath{88, 94, 106};
/// Pale, so that the marks stand out. The last is for all the smaller parts.
constexpr Color kPartColors[] = {{236, 234, 226}, {141, 196, 240}, {160, 220, 150},
                                 {250, 190, 130}, {205, 175, 235}, {248, 230, 120},
                                 {130, 220, 210}, {248, 170, 195}, {176, 160, 140}};
constexpr std::uint32_t kNamedParts = std::size(kPartColors) - 1;

struct CauseStyle {
  GapCause cause;
  Color color;
  const char* letter;
};
constexpr CauseStyle kCauseStyles[] = {{GapCause::too_narrow, {214, 30, 40}, "N"},
                                       {GapCause::too_steep, {0, 130, 60}, "S"},
                                       {GapCause::step_too_high, {20, 90, 220}, "H"},
                                       {GapCause::ceiling_too_low, {165, 40, 185}, "L"}};

Color color_of_part(std::uint32_t part) { return kPartColors[std::min(part, kNamedParts)]; }

/// Equal panels, in as many columns as make them largest.
struct Layout {
  std::uint32_t columns = 1, rows = 1;
  float scale = 0, width = 0, height = 0;

  Layout(const Bounds& bounds, std::uint32_t panels) {
    const Vec3 extent = bounds.high - bounds.low + Vec3{1, 0, 1};
    for (std::uint32_t across = 1; across <= panels; ++across) {
      const std::uint32_t down = (panels + across - 1) / across;
      const float fit =
          std::min((kMapsWidth / static_cast<float>(across) - 3 * kReportMargin) / extent.x,
                   (kMapsHeight / static_cast<float>(down) - 2 * kReportMargin - kReportCaption) / extent.z);
      if (fit <= scale) continue;
      scale = fit;
      columns = across;
      rows = down;
    }
    constexpr float kCaptionWidth = 330;
    width = std::max(extent.x * scale + 2 * kReportMargin, kCaptionWidth);
    height = extent.z * scale + 2 * kReportMargin;
  }

  Vec3 corner_of(std::uint32_t panel) const {
    const std::uint32_t row = panel / columns;
    return {kLegendWidth + static_cast<float>(panel % columns) * (width + kReportMargin), 0,
            kReportHeader + kReportCaption + static_cast<float>(row) * (height + kReportCaption)};
  }
};

class BakePicture {
 public:
  BakePicture(const NavMesh& mesh, const BakeReport& report)
      : mesh_(mesh),
        report_(report),
        storeys_(storeys_of(mesh, kMostPanels)),
        layout_(mesh.bounds(), storeys_.count),
        canvas_(static_cast<int>(layout_.corner_of(layout_.columns - 1).x + layout_.width + kReportMargin),
                static_cast<int>(
                    std::max(layout_.corner_of(storeys_.count - 1).z + layout_.height + kReportMargin,
                             kReportHeader + kLegendHeight)),
                kPaper),
        polygons_(report.parts.size()) {
    for (const std::uint32_t index : storeys_.rising) polygons_[report.polygon_parts[index]].push_back(index);
  }

  const Canvas& draw(const std::string& title) {
    canvas_.text(kReportMargin, kReportMargin, title, 3, kReportInk);
    for (std::uint32_t panel = 0; panel < storeys_.count; ++panel) draw_panel(panel);
    for (std::uint32_t part = 0; part < kNamedParts && part < report_.parts.size(); ++part) {
      const Vec3 at = pixel_of(report_.parts[part].point, part);
      canvas_.rectangle(at.x - 9, at.z - 11, 18, 22, color_of_part(part));
      canvas_.text(at.x - 5, at.z - 7, std::to_string(part + 1), 2, kReportInk);
    }
    // The largest parts come last, and so on top.
    for (auto gap = report_.gaps.rbegin(); gap != report_.gaps.rend(); ++gap) draw_gap(*gap);
    draw_legend();
    return canvas_;
  }

 private:
  Vec3 pixel_in(std::uint32_t panel, Vec3 point) const {
    return layout_.corner_of(panel) + Vec3{kReportMargin, 0, kReportMargin} +
           (point - mesh_.bounds().low) * layout_.scale;
  }

  /// In the panel that shows the part's polygon nearest to the point.
  Vec3 pixel_of(Vec3 point, std::uint32_t part) const {
    const std::uint32_t nearest = std::ranges::min(polygons_[part], {}, [&](std::uint32_t index) {
      const auto [low, high] = bounds_of(mesh_.polygon(index).corners);
      return std::max({distance_outside(mesh_.polygon(index).corners, point), low.x - point.x,
                       point.x - high.x, low.y - point.y, point.y - high.y, low.z - point.z,
                       point.z - high.z});
    });
    return pixel_in(storeys_.of_polygon[nearest], point);
  }

  void fill(std::uint32_t panel, std::uint32_t polygon, Color color) {
    const std::span<const Vec3> corners = mesh_.polygon(polygon).corners;
    for (std::size_t corner = 2; corner < corners.size(); ++corner) {
      canvas_.triangle(pixel_in(panel, corners[0]), pixel_in(panel, corners[corner - 1]),
                       pixel_in(panel, corners[corner]), color);
    }
  }

  void draw_panel(std::uint32_t panel) {
    const Vec3 corner = layout_.corner_of(panel);
    canvas_.rectangle(corner.x, corner.z, layout_.width, layout_.height, kPanel);
    for (const std::uint32_t index : storeys_.rising) {
      if (storeys_.of_polygon[index] < panel) fill(panel, index, kBeneath);
    }
    std::vector<Vec3> shown;
    for (const std::uint32_t index : storeys_.rising) {
      if (storeys_.of_polygon[index] != panel) continue;
      fill(panel, index, color_of_part(report_.polygon_parts[index]));
      for (const Vec3 point : mesh_.polygon(index).corners) shown.push_back(point);
    }
    const auto [low, high] = bounds_of(shown);
    const char* more = panel + 1 == kMostPanels ? " and up" : "";
    canvas_.text(corner.x, corner.z - 20,
                 formatted("Floor %u%s, y %.1f to %.1f", panel + 1, more, low.y, high.y), 2, kReportInk);
  }

  void draw_mark(Vec3 at, const CauseStyle& style) {
    canvas_.disc(at, kMarkRadius + 1.5F, kPaper);
    canvas_.disc(at, kMarkRadius, style.color);
    canvas_.text(at.x - 5, at.z - 7, style.letter, 2, kPaper);
  }

  void draw_gap(const MeshGap& gap) {
    const CauseStyle& style = kCauseStyles[static_cast<std::size_t>(gap.cause)];
    Vec3 at = pixel_of(gap.position, gap.smaller_part);
    if (gap.smaller_part < kNamedParts) {
      const auto is_hidden = [&](Vec3 mark) {
        return std::hypot(mark.x - at.x, mark.z - at.z) < 1.5F * kMarkRadius;
      };
      while (std::ranges::any_of(marks_, is_hidden)) at.x += 2;
      marks_.push_back(at);
      return draw_mark(at, style);
    }
    canvas_.disc(at, 4.5F, kPaper);
    canvas_.disc(at, 3.5F, style.color);
  }

  void draw_legend() {
    float top = kReportHeader;
    const auto write = [&](float indent, const std::string& text) {
      canvas_.text(kReportMargin + indent, top, text, 2, kReportInk);
      top += kLine;
    };
    write(0, "Connected parts, square metres");
    for (std::uint32_t part = 0; part <= kNamedParts && part < report_.parts.size(); ++part) {
      canvas_.rectangle(kReportMargin, top - 4, 22, 22, kReportInk);
      canvas_.rectangle(kReportMargin + 1, top - 3, 20, 20, color_of_part(part));
      write(34, part < kNamedParts
                    ? formatted("%u: %.1f", part + 1, report_.parts[part].area)
                    : formatted("%zu smaller, with dots for gaps", report_.parts.size() - part));
    }
    top += kLine;
    write(0, "Gaps, and the setting to change");
    for (const CauseStyle& style : kCauseStyles) {
      draw_mark({kReportMargin + kMarkRadius, 0, top + 7}, style);
      write(34, formatted("%s: --%s", name_of(style.cause), setting_of(style.cause)));
    }
    top += kLine;
    const auto [low, high] = mesh_.bounds();
    write(0, formatted("x %.0f to %.0f, rightwards", low.x, high.x));
    write(0, formatted("z %.0f to %.0f, downwards", low.z, high.z));
  }

  const NavMesh& mesh_;
  const BakeReport& report_;
  Storeys storeys_;
  Layout layout_;
  Canvas canvas_;
  std::vector<Vec3> marks_;                           ///< In pixels.
  std::vector<std::vector<std::uint32_t>> polygons_;  ///< Of each part.
};

}  // namespace

Status save_bake_picture(const std::string& path, const std::string& title, const NavMesh& mesh,
                         const BakeReport& report) {
  return BakePicture(mesh, report).draw(title).save_png(path);
}

}  // namespace throng::samples
