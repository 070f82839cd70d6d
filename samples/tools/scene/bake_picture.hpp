#pragma once

#include <string>

#include "throng/bake_report.hpp"

namespace throng::samples {

/// Writes a PNG of the parts and gaps from above. Floors that lie over others get panels of their own.
Status save_bake_picture(const std::string& path, const std::string& title, const NavMesh& mesh,
                         const BakeReport& report);

}  // namespace throng::samples
