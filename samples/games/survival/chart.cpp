#include <algorithm>
#include <functional>

#include "scene/plot.hpp"
#include "survival/results.hpp"

namespace throng::samples::survival {
namespace {

void draw_fitness(Canvas& canvas, std::span<const GenerationLog> log) {
  std::vector<double> values;
  for (const GenerationLog& row : log) values.insert(values.end(), {row.best, row.mean, 1.0 * row.level});
  const double generations[] = {1, static_cast<double>(log.size())};
  Plot plot(canvas, 0, Axis::linear("generation", generations, 1), Axis::linear("fitness", values, 0.01));
  const auto curve = [&](const char* label, Color color, const auto& value) {
    plot.explain(label, color);
    std::vector<Vec3> points;
    for (const GenerationLog& row : log)
      points.push_back(plot.at(points.size() + 1.0, std::invoke(value, row)));
    plot.curve(points, 2, color);
  };
  curve("opponent's level", Plot::kFaint, &GenerationLog::level);
  curve("mean", Plot::kOrange, &GenerationLog::mean);
  curve("best", Plot::kBlue, &GenerationLog::best);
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
    return Axis::linear(part, values, 0.01);
  };
  Plot plot(canvas, Plot::kWidth, axis(parts[0]), axis(parts[1]));
  const auto mark = [&](const Member& member, float radius, Color color) {
    canvas.disc(plot.at(experiment.part(member, parts[0]), experiment.part(member, parts[1])), radius, color);
  };
  plot.explain("last generation", Plot::kFaint);
  plot.explain("front", Plot::kBlue);
  plot.explain("best", Plot::kRed);
  for (const Member& member : population) mark(member, 3, Plot::kFaint);
  for (const std::size_t index : results.chosen) mark(results.finalists[index], 5, Plot::kBlue);
  mark(results.finalists.front(), 5, Plot::kRed);
}

}  // namespace

Status draw_chart(const Experiment& experiment, const Results& results, const std::string& path) {
  Canvas canvas(2 * Plot::kWidth, Plot::kHeight, Plot::kPaper);
  draw_fitness(canvas, experiment.evolution().log());
  draw_front(canvas, experiment, results);
  return canvas.save_png(path);
}

}  // namespace throng::samples::survival
