#include <algorithm>

#include "bench/budget/output.hpp"
#include "scene/plot.hpp"
#include "scene/text.hpp"

namespace throng::bench {
namespace {

using samples::Axis;
using samples::Plot;

constexpr int kLegendWidth = 260;
constexpr Color kColors[] = {Plot::kBlue,  {130, 190, 235}, Plot::kOrange,  {250, 195, 120},
                             {90, 90, 90}, {44, 160, 44},   {148, 103, 189}};

struct Point {
  double agents, ms;
};

std::vector<Point> points_of(const Curve& curve, const Results& results) {
  std::vector<Point> points;
  for (const std::size_t run : curve.runs) {
    if (const std::optional<Timing>& timing = results.findings[run].timing)
      points.push_back({static_cast<double>(timing->agents), timing->times.ms(Statistic::median)});
  }
  std::ranges::sort(points, {}, &Point::agents);
  return points;
}

}  // namespace

Status draw_chart(const Budgets& budgets, const Results& results, const std::string& path) {
  std::vector<double> counts, times;
  for (const Curve& curve : budgets.curves) {
    for (const Point point : points_of(curve, results)) {
      counts.push_back(point.agents);
      times.push_back(point.ms);
    }
  }
  if (counts.empty())
    return Status::error(StatusCode::unsupported, "%s: this machine can time none of its runs", path.c_str());
  if (budgets.chart_line_ms) times.push_back(*budgets.chart_line_ms);

  samples::Canvas canvas(Plot::kWidth + kLegendWidth, Plot::kHeight, Plot::kPaper);
  Plot plot(canvas, 0, Axis::logarithmic("agents", counts), Axis::logarithmic("median tick, ms", times));
  if (budgets.chart_line_ms) {
    plot.level_line(*budgets.chart_line_ms, Plot::kRed);
    plot.explain_beside(samples::formatted("budget, %g ms", *budgets.chart_line_ms), Plot::kRed);
  }
  for (std::size_t index = 0; index < budgets.curves.size(); ++index) {
    std::vector<Vec3> pixels;
    for (const Point point : points_of(budgets.curves[index], results))
      pixels.push_back(plot.at(point.agents, point.ms));
    if (pixels.empty()) continue;
    const Color color = kColors[index % std::size(kColors)];
    plot.curve(pixels, 4, color);
    plot.explain_beside(budgets.curves[index].name, color);
  }
  return canvas.save_png(path);
}

}  // namespace throng::bench
