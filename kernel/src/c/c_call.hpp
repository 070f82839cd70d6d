#pragma once

#include "c_boundary/objects.hpp"

struct ThrongCall {
  throng::LeafCall& call;
  const throng::c::HostLeaf& leaf;
};

namespace throng::c {

inline bool has_agent(const ThrongCall* call, std::size_t i) {
  return call != nullptr && i < call->call.size();
}

}  // namespace throng::c
