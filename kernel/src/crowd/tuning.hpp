// The constants that shape how a crowd moves.
#pragma once

namespace throng {

inline constexpr float kResolvePerSecondOfStall = 0;
inline constexpr float kIdleResolve = 0.25F;
inline constexpr float kLeastMomentum = 0;
inline constexpr float kPushMomentum = 0;
inline constexpr float kPartingRate = 4;
inline constexpr float kPerHorizon = 1;
inline constexpr float kInWayWidth = 1;
inline constexpr float kInWayWidening = 0.3F;
inline constexpr float kSwerveGain = 2;
inline constexpr float kOvertakingSwerve = 1;
inline constexpr float kSwerveRange = 3.5F;
inline constexpr float kSwerveOnset = 2;
inline constexpr float kPerWallHorizon = 6;
inline constexpr float kSwerveSine = 0.48F;
inline constexpr float kPressing = 0.25F;
inline constexpr float kComfort = 1.0F;
inline constexpr float kTouchMargin = 2.0F;
inline constexpr float kIdleDamping = 0.8F;
inline constexpr float kUnburiedBelow = 0.8F;
inline constexpr float kBuriedAbove = 2.5F;
inline constexpr float kPushGain = 0.8F;
inline constexpr float kPushInPile = 0.1F;
inline constexpr float kSeparationPasses = 4;

}  // namespace throng
