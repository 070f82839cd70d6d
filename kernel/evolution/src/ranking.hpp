// Orders of merit. Ties keep the order given, so that an old member stays ahead of an equal child.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/evolution.hpp"

namespace throng::evolution {

/// Objectives, each to be made high.
using Point = std::vector<double>;

bool dominates(const Point& a, const Point& b);
/// For each point, 0 if none dominates it, and else one more than the highest of those that do.
std::vector<std::uint32_t> front_numbers(std::span<const Point> points);
/// NSGA-II's order (Deb and others, 2002): by front, and within a front the least crowded first.
std::vector<std::size_t> pareto_order(std::span<const Point> points);

/// Moves to the back all who are within `spacing` of one before them who stayed. Returns how many stayed.
std::size_t clear_niches(std::vector<Member>& ranked, std::span<const Range> attributes, double spacing);

}  // namespace throng::evolution
