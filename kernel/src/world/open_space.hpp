#pragma once

#include "core/core.hpp"

namespace throng {

/// Makes the navigator of a world with no ground: no walls, straight routes, and heights left alone.
class OpenSpaceFactory final : public NavigatorFactory {
 public:
  Result<Navigator*> make(Core& core, NavigatorView writes) const override;
};

}  // namespace throng
