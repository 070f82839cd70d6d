#pragma once

#include <string>

#include "viewer/session.hpp"
#include "viewer/view.hpp"

namespace throng::samples {

/// What the window shows, as lines of a key, a space and a value. docs/viewer.md lists the keys.
std::string status_text(const Session& session, const View& view);

}  // namespace throng::samples
