#include "mesh/navmesh_data.hpp"

namespace throng {

struct RouteTables {};

std::shared_ptr<const RouteTables> build_route_tables(const Mesh& /*mesh*/, Jobs& /*jobs*/) {
  return std::make_shared<RouteTables>();
}

}  // namespace throng
