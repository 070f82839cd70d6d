#include <algorithm>
#include <cmath>
#include <functional>

#include "scene/canvas.hpp"
#include "scene/text.hpp"
#include "survival/results.hpp"

namespace throng::samples::survival {
namespace {

constexpr Color kPaper{255, 255, 255}, kInk{40, 40, 40}, kGrid{228, 228, 228}, kFaint{160, 160, 160};
constexpr Color kBlue{31, 119, 180}, kOrange{255, 127, 14}, kRed{214, 39, 40};
constexpr float kPanelWidth = 640, kHeight = 500;
constexpr float kLeft = 80, kTop = 70, kPlotWidth = 520, kPlotHeight = 350;

/// A range that ends on round numbers.
struct Axis {
  Axis(std::string title, std::span<const double> values, double least_step) : name(std::move(title)) {
    const auto [least, most] = std::ranges::minmax(values);
    const double rough = std::max((most - least) / 6, least_step);
    step = std::pow(10, std::floor(std::log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : rough > step ? 2 : 1;
    low = std::floor(least / step) * step;
    steps = std::max(static_cast<int>(std::ceil((most - low) / step)), 1);
  }
  float share(double value) const { return static_cast<float>((value - low) / (step * steps)); }

  std::string name;
  double low, step;
  int steps;
};

class Plot {
 public:
  Plot(Canvas& canvas, float left, Axis x, Axis y)
      : canvas_(canvas), left_(left + kLeft), legend_(left_), x_(std::move(x)), y_(std::move(y)) {
    for (int tick = 0; tick <= x_.steps; ++tick) {
      const double value = x_.low + tick * x_.step;
      const Vec3 foot = at(value, y_.low);
      canvas.rectangle(foot.x, kTop, 1, kPlotHeight, kGrid);
      canvas.text(foot.x - 12, foot.z + 10, formatted("%.4g", value), 2, kInk);
    }
    for (int tick = 0; tick <= y_.steps; ++tick) {
      const double value = y_.low + tick * y_.step;
      const float top = at(x_.low, value).z;
      canvas.rectangle(left_, top, kPlotWidth, 1, kGrid);
      canvas.text(left_ - 56, top - 7, formatted("%.4g", value), 2, kInk);
    }
    canvas.text(left_ + kPlotWidth / 2 - 50, kTop + kPlotHeight + 42, x_.name, 2, kInk);
    canvas.text(left_ - 56, kTop - 32, y_.name, 2, kInk);
  }

  Vec3 at(double x, double y) const {
    return {left_ + kPlotWidth * x_.share(x), 0, kTop + kPlotHeight * (1 - y_.share(y))};
  }
  void explain(const char* label, Color color) {
    canvas_.disc({legend_ + 5, 0, 19}, 5, color);
    legend_ = canvas_.text(legend_ + 16, 12, label, 2, kInk) + 20;
  }

 private:
  Canvas& canvas_;
  float left_, legend_;
  Axis x_, y_;
};

void draw_fitness(Canvas& canvas, std::span<const GenerationLog> log) {
  std::vector<double> values;
  for (const GenerationLog& row : log) values.insert(values.end(), {row.best, row.mean, 1.0 * row.level});
  const double generations[] = {1, static_cast<double>(log.size())};
  Plot plot(canvas, 0, {"generation", generations, 1}, {"fitness", values, 0.01});
  const auto curve = [&](const char* label, Color color, const auto& value) {
    plot.explain(label, color);
    Vec3 last = plot.at(1, std::invoke(value, log[0]));
    for (std::size_t index = 0; index < log.size(); ++index) {
      const Vec3 point = plot.at(index + 1.0, std::invoke(value, log[index]));
      canvas.line(last, point, color);
      canvas.disc(last = point, 2, color);
    }
  };
  curve("opponent's level", kFaint, &GenerationLog::level);
  curve("mean", kOrange, &GenerationLog::mean);
  curve("best", kBlue, &GenerationLog::best);
}

/// With only one weighted part, the other axis shows what that costs in interest.
std::vector<std::string> weightiest_parts(std::vector<Objective> objectives) {
  std::ranges::stable_sort(objectives, std::greater(), &Objective::weight);
  const char* spare = objectives[0].name == "interest" ? "enemy_wins" : "interest";
  return {objectives[0].name, objectives[1].weight > 0 ? objectives[1].name : spare};
}

void draw_front(Canvas& canvas, const Experiment& experiment, const Results& results) {
  const std::vector<std::string> parts = weightiest_parts(experiment.config().objectives);
  const std::span<const Member> population = experiment.evolution().population();
  const auto axis = [&](const std::string& part) {
    std::vector<double> values;
    for (const Member& member : population) values.push_back(experiment.part(member, part));
    for (const Member& member : results.finalists) values.push_back(experiment.part(member, part));
    return Axis(part, values, 0.01);
  };
  Plot plot(canvas, kPanelWidth, axis(parts[0]), axis(parts[1]));
  const auto mark = [&](const Member& member, float radius, Color color) {
    canvas.disc(plot.at(experiment.part(member, parts[0]), experiment.part(member, parts[1])), radius, color);
  };
  plot.explain("last generation", kFaint);
  plot.explain("front", kBlue);
  plot.explain("best", kRed);
  for (const Member& member : population) mark(member, 3, kFaint);
  for (const std::size_t index : results.chosen) mark(results.finalists[index], 5, kBlue);
  mark(results.finalists.front(), 5, kRed);
}

}  // namespace

Status draw_chart(const Experiment& experiment, const Results& results, const std::string& path) {
  Canvas canvas(2 * kPanelWidth, kHeight, kPaper);
  draw_fitness(canvas, experiment.evolution().log());
  draw_front(canvas, experiment, results);
  return canvas.save_png(path);
}

}  // namespace throng::samples::survival
