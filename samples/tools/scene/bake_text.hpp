#pragma once

#include <string>

#include "throng/bake_report.hpp"

namespace throng::samples {

/// The largest `most_parts` parts, each with its gaps. Parts count from 1.
std::string text_of(const BakeReport& report, std::size_t most_parts);

}  // namespace throng::samples
