// The private types of LeafCall, for the machine that fills them in and for the C API.
#pragma once

#include <cstddef>

#include "throng/leaf.hpp"

namespace throng {

struct LeafAccess {
  using Port = LeafCall::Port;
  using Columns = LeafAgent::Columns;

  static std::byte* state(const LeafCall& call, std::size_t i) { return call.state_of(i); }
};

}  // namespace throng
