#pragma once

#include "agents/routes.hpp"
#include "query/tolls.hpp"

namespace throng {

/// Serial: lets the tolls sink, and raises those of the places that agents are held up at.
void collect_tolls(const Core& core, const Routes& routes, Tolls& tolls);

}  // namespace throng
