// A bake report for people: as text, and as a picture.
#pragma once

#include <string>

#include "throng/bake_report.hpp"

namespace throng::samples {

/// The largest `most_parts` parts, each with its gaps. Parts count from 1.
std::string text_of(const BakeReport& report, std::size_t most_parts);

/// Writes a PNG of the parts and gaps from above. Floors that lie over others get panels of their own.
Status save_bake_picture(const std::string& path, const std::string& title, const NavMesh& mesh,
                         const BakeReport& report);

}  // namespace throng::samples
