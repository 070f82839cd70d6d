// Axes, a grid and a legend for charts on a Canvas.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "scene/canvas.hpp"

namespace throng::samples {

/// A range that ends on round numbers. There must be at least one value.
class Axis {
 public:
  static Axis linear(std::string name, std::span<const double> values, double least_step);
  /// In powers of ten, for values above zero.
  static Axis logarithmic(std::string name, std::span<const double> values);

  const std::string& name() const { return name_; }
  /// Marks are numbered from 0 to this.
  int steps() const { return steps_; }
  double mark(int index) const;
  float share(double value) const;

 private:
  std::string name_;
  double low_ = 0, step_ = 1;
  int steps_ = 1;
  bool is_logarithmic_ = false;
};

/// One panel of a canvas, which must outlive it.
class Plot {
 public:
  static constexpr int kWidth = 640, kHeight = 500;
  static constexpr Color kPaper{255, 255, 255}, kFaint{160, 160, 160};
  static constexpr Color kBlue{31, 119, 180}, kOrange{255, 127, 14}, kRed{214, 39, 40};

  /// Draws the axes, from the pixel column `left` on.
  Plot(Canvas& canvas, float left, Axis x, Axis y);

  /// In pixels.
  Vec3 at(double x, double y) const;
  /// Joins pixels from at(), with a dot on each.
  void curve(std::span<const Vec3> points, float dot_radius, Color color);
  void level_line(double y, Color color);
  /// These add to a legend above the panel, and to one on its right.
  void explain(std::string_view label, Color color);
  void explain_beside(std::string_view label, Color color);

 private:
  float legend_entry(float left, float top, std::string_view label, Color color);

  Canvas& canvas_;
  float left_, legend_left_, legend_top_;
  Axis x_, y_;
};

}  // namespace throng::samples
