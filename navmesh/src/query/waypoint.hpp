// Long routes on ground that has no landmarks, where A* would flood all that lies on the wrong side of a
// river. They are planned over the tiles' components, and refined a few tiles at a time, as in HPA* (Botea,
// Mueller and Schaeffer 2004).
#pragma once

#include "query/filtered_view.hpp"

namespace throng {

/// A point some tiles along the way. Not found() if the way is short, landmarks can guide a search, or it
/// depends on what the components do not know: the filter, or a long link.
NavLocation find_waypoint(const FilteredView& view, const NavLocation& start, const NavLocation& end,
                          std::uint32_t& work);

}  // namespace throng
