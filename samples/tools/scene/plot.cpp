// Axes are marked in "nice numbers" (Heckbert, Graphics Gems, 1990). Ours always round the step up.
#include "scene/plot.hpp"

#include <algorithm>
#include <cmath>

#include "scene/text.hpp"

namespace throng::samples {
namespace {

constexpr Color kInk{40, 40, 40}, kGrid{228, 228, 228};
constexpr float kLeft = 80, kTop = 70, kPlotWidth = 520, kPlotHeight = 350;

std::string label_of(double value) { return formatted(std::abs(value) < 1e4 ? "%.4g" : "%.0f", value); }

}  // namespace

Axis Axis::linear(std::string name, std::span<const double> values, double least_step) {
  const auto [least, most] = std::ranges::minmax(values);
  const double rough = std::max((most - least) / 6, least_step);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  Axis axis;
  axis.name_ = std::move(name);
  axis.step_ = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
  axis.low_ = std::floor(least / axis.step_) * axis.step_;
  axis.steps_ = std::max(static_cast<int>(std::ceil((most - axis.low_) / axis.step_)), 1);
  return axis;
}

Axis Axis::logarithmic(std::string name, std::span<const double> values) {
  const auto [least, most] = std::ranges::minmax(values);
  const double powers[] = {std::log10(least), std::log10(most)};
  Axis axis = linear(std::move(name), powers, 1);
  axis.is_logarithmic_ = true;
  return axis;
}

double Axis::mark(int index) const {
  const double value = low_ + index * step_;
  return is_logarithmic_ ? std::pow(10, value) : value;
}

float Axis::share(double value) const {
  return static_cast<float>(((is_logarithmic_ ? std::log10(value) : value) - low_) / (step_ * steps_));
}

Plot::Plot(Canvas& canvas, float left, Axis x, Axis y)
    : canvas_(canvas),
      left_(left + kLeft),
      legend_left_(left_),
      legend_top_(kTop),
      x_(std::move(x)),
      y_(std::move(y)) {
  for (int index = 0; index <= x_.steps(); ++index) {
    const Vec3 foot = at(x_.mark(index), y_.mark(0));
    const std::string label = label_of(x_.mark(index));
    canvas.rectangle(foot.x, kTop, 1, kPlotHeight, kGrid);
    canvas.text(foot.x - 6 * static_cast<float>(label.size()), foot.z + 10, label, 2, kInk);
  }
  for (int index = 0; index <= y_.steps(); ++index) {
    const float top = at(x_.mark(0), y_.mark(index)).z;
    canvas.rectangle(left_, top, kPlotWidth, 1, kGrid);
    canvas.text(left_ - 56, top - 7, label_of(y_.mark(index)), 2, kInk);
  }
  canvas.text(left_ + kPlotWidth / 2 - 50, kTop + kPlotHeight + 42, x_.name(), 2, kInk);
  canvas.text(left_ - 56, kTop - 32, y_.name(), 2, kInk);
}

Vec3 Plot::at(double x, double y) const {
  return {left_ + kPlotWidth * x_.share(x), 0, kTop + kPlotHeight * (1 - y_.share(y))};
}

void Plot::curve(std::span<const Vec3> points, float dot_radius, Color color) {
  for (std::size_t index = 0; index < points.size(); ++index) {
    if (index > 0) canvas_.line(points[index - 1], points[index], color);
    canvas_.disc(points[index], dot_radius, color);
  }
}

void Plot::level_line(double y, Color color) {
  canvas_.rectangle(left_, at(x_.mark(0), y).z - 1, kPlotWidth, 2, color);
}

void Plot::explain(std::string_view label, Color color) {
  legend_left_ = legend_entry(legend_left_, 12, label, color) + 20;
}

void Plot::explain_beside(std::string_view label, Color color) {
  legend_entry(left_ + kPlotWidth + 40, legend_top_, label, color);
  legend_top_ += 30;
}

float Plot::legend_entry(float left, float top, std::string_view label, Color color) {
  canvas_.disc({left + 5, 0, top + 7}, 5, color);
  return canvas_.text(left + 16, top, label, 2, kInk);
}

}  // namespace throng::samples
