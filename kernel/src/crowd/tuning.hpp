// The constants that shape how a crowd moves.
#pragma once

namespace throng {

inline constexpr float kRightOfWayPeriod = 60.0F;
inline constexpr float kStallOnset = 0.3F;
inline constexpr float kStallRamp = 1.0F;
inline constexpr float kClaimGain = 3.0F;
inline constexpr float kClaim = 3.0F;
inline constexpr float kLoserSlowing = 0.3F;
inline constexpr float kMostDeference = 1.2F;
inline constexpr float kDeferenceGain = 0.7F;
inline constexpr float kOncoming = 1.0F;
inline constexpr float kOncomingRamp = 3.0F;
inline constexpr float kStandingSwerve = 1.0F;
inline constexpr float kSwerveContagion = 0.95F;
inline constexpr float kSwerveRise = 10.0F;
inline constexpr float kSwerveFall = 2.0F;
inline constexpr float kTolerated = 0.04F;
inline constexpr float kBacking = 0.7F;
inline constexpr float kQueueSwerve = 0.0F;
inline constexpr float kSameCourse = 1.0F;
inline constexpr float kNearCorner = 40.0F;
inline constexpr float kClaimBySwerve = 2.0F;
inline constexpr float kClaimFloor = 0.05F;
inline constexpr float kGrowthPerSecond = 0.02F;
inline constexpr float kPacking = 0.7F;
inline constexpr float kHeldUpSine = 0.15F;
inline constexpr float kPassingSine = 0.5F;
inline constexpr float kIdleResolve = 0.25F;
inline constexpr float kLeastMomentum = 0.2F;
inline constexpr float kPushMomentum = 0.0F;
inline constexpr float kPartingRate = 6.0F;
inline constexpr float kPerHorizon = 1.5F;
inline constexpr float kInWayWidth = 1;
inline constexpr float kInWayWidening = 0.3F;
inline constexpr float kSwerveGain = 2;
inline constexpr float kOvertakingSwerve = 0.8F;
inline constexpr float kSwerveRange = 3.5F;
inline constexpr float kSwerveOnset = 2;
inline constexpr float kPerWallHorizon = 6;
inline constexpr float kSwerveSine = 0.7F;
inline constexpr float kPressing = 0.35F;
inline constexpr float kComfort = 1.0F;
inline constexpr float kTouchMargin = 2.0F;
inline constexpr float kIdleDamping = 0.8F;
inline constexpr float kUnburiedBelow = 0.8F;
inline constexpr float kBuriedAbove = 2.5F;
inline constexpr float kPushGain = 0.8F;
inline constexpr float kPushInPile = 0.1F;
inline constexpr float kSeparationPasses = 4;

}  // namespace throng
