#include "agents/agent_table.hpp"
#include "base/range.hpp"

namespace throng {
namespace {

constexpr float kHuge = 1e6F;

}  // namespace

Status validate(const Body& body) {
  THRONG_TRY(check_range(body.radius, 0.01F, 100, "radius"));
  THRONG_TRY(check_range(body.height, 0.01F, 1000, "height"));
  THRONG_TRY(check_range(body.speed, 0, 1000, "speed"));
  THRONG_TRY(check_range(body.acceleration, 0.001F, kHuge, "acceleration"));
  THRONG_TRY(check_range(body.turn_rate, 0.001F, kHuge, "turn_rate"));
  THRONG_TRY(check_range(body.stopping_distance, 0, kHuge, "stopping_distance"));
  THRONG_TRY(check_range(body.priority, 0.001F, 1000, "priority"));
  if (body.mover > Mover::host) return Status::error(StatusCode::invalid_argument, "mover is not a Mover");
  return {};
}

Status validate(const MoveOptions& options) {
  THRONG_TRY(check_range(options.speed_share, 0.001F, 1, "speed_share"));
  return check_range(options.stopping_distance, -kHuge, kHuge, "stopping_distance");
}

Status validate_congestion_weight(float weight) {
  return check_range(weight, 0, 10, "the congestion weight");
}

Status validate(Vec3 point, const char* what) {
  if (in_range(point)) return {};
  const bool finite = std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
  if (!finite) {
    return Status::error(StatusCode::invalid_argument, "the %s (%g, %g, %g) is not finite", what, point.x,
                         point.y, point.z);
  }
  return Status::error(StatusCode::invalid_argument,
                       "the %s (%g, %g, %g) is over %g from the origin on an axis", what, point.x, point.y,
                       point.z, kMaxCoordinate);
}

}  // namespace throng
