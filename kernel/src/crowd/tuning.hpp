// The constants that shape how a crowd moves. They were chosen together, on doors, corridors, bridges,
// crossings and gatherings of several sizes; change one only with tests/kernel/crowd and bench/kernel/crowd
// at hand. Lengths are in contacts (the sum of two radii) unless they say otherwise.
#pragma once

namespace throng {

// Avoidance.
inline constexpr float kPerHorizon = 1.2F;  // One over the seconds for which a velocity must be clear.
inline constexpr float kPerWallHorizon = 10.0F;
inline constexpr float kPartingRate = 8.0F;  // One over the seconds in which an overlap is walked off.
/// The share of its preferred velocity that an agent keeps whatever others need. Perfect courtesy jams a
/// dense crowd.
inline constexpr float kPressing = 0.58F;
inline constexpr float kPressingNearGoal = 0.3F;  // More crushes whoever stands between its goal and a wall.
/// Per second: how fast an agent loses the share of its chosen velocity that it was denied, up to this share.
/// What is left presses on those ahead, so a lower rate gives more flow through a door, and more overlap.
inline constexpr float kMomentumLossRate = 22, kMostDenied = 0.8F;
inline constexpr float kIdleDamping = 0.8F;
/// Seconds for which an agent holds a dodge: less than a person takes to react.
inline constexpr double kDodgePeriod = 1.0 / 6;
/// With more summed overlap, as in a pile, it chooses one in every step.
inline constexpr float kSqueezedAbove = 0.3F;

// Who yields.
inline constexpr float kIdleWeight = 0.1F;  // Against 1 for an agent with somewhere to go.
/// The one behind takes up to (1 + deference) / 2. It is low in a stream, which would otherwise slow down,
/// and rises for two who cross or are squeezed together.
inline constexpr float kLeastDeference = 0.14F, kMostDeference = 0.4F;
inline constexpr float kCrossingDeference = 0.1F, kSqueezedDeference = 0.8F;
inline constexpr float kDeferenceGain = 2.5F;
/// One that is squeezed has no room to give, so it weighs more, and pressure flows to where there is less.
inline constexpr float kPressureWeight = 300;       // For each unit of summed overlap, as in a pile.
inline constexpr float kPressureWeightAtDoor = 10;  // More would make an arch across a door hold.
inline constexpr float kLeastPressure = 0.08F;
inline constexpr float kPressureRate = 8.0F;  // Per second.
/// One who has lost this many radii of its way weighs more, by the square of the rest. So a stream parts
/// round it, and does not carry it off.
inline constexpr float kToleratedSetback = 2.5F, kMostSetback = 14;

// Stand-offs. The right of way points in one direction for the whole world, and turns so that nobody starves.
inline constexpr float kQueueWayPeriod = 30.0F;  // Seconds, among those bound the same way.
/// Against oncoming traffic, at a gap that is too short to count as a passage.
inline constexpr float kTrafficWayPeriod = 200.0F;
inline constexpr float kLeastOpposition = 0.06F;
inline constexpr float kHeldUpAfter = 0.3F;  // Seconds of stall.
inline constexpr float kHeldUpRate = 2.0F;
inline constexpr float kRightOfWayGain = 4.0F;
inline constexpr float kQueueRightOfWay = 0.64F;  // Weight changes by up to (1 + this) / (1 - this).
inline constexpr float kTrafficRightOfWay = 0.32F;
/// The one without it slows down, and far more after so many seconds of stall. That breaks an arch across a
/// door.
inline constexpr float kLoserSlowing = 0.3F, kLongLoserSlowing = 0.7F;
inline constexpr float kLongStall = 8, kLongStallRate = 0.25F;

// Bearing right.
inline constexpr float kInWayWidth = 0.6F;
inline constexpr float kInWayWidening = 0.39F;  // For each unit ahead.
inline constexpr float kDeadAhead = 0.1F;       // Radii.
inline constexpr float kDeadAheadOpposition = 0.3F;
inline constexpr float kSwerveRange = 4.0F;
inline constexpr float kSlowerGain = 2.4F;
inline constexpr float kOpposedGain = 3.2F;
inline constexpr float kSameCourse = 1.15F;  // Quarter turns between two who are bound the same way.
inline constexpr float kNearCorner = 40;     // Radii.
inline constexpr float kNearGoal = 16;       // Radii.
inline constexpr float kContagion = 0.98F;   // The share of opposition that passes to the one behind.
/// Per second. A lane keeps a flowing stream to its side already, and more would press it on a door's post.
inline constexpr float kOppositionRise = 7.5F, kOppositionRiseInLane = 3.0F;
inline constexpr float kOppositionFall = 3.0F;
/// Of the turn of one who is wholly opposed. Two large crowds that meet head-on have to slide past each
/// other.
inline constexpr float kOpposedSine = 0.98F, kOpposedSineAtDoor = 0.72F;

/// A walker with fewer neighbours this near holds nobody up, and is left off the congestion map.
inline constexpr unsigned kCompany = 4;
inline constexpr float kCompanyWithin = 2.4F;

// Separation.
/// Agents press further into each other in a longer step, so it has more passes. More passes in a short
/// step would make contacts so stiff that a crowd arches across a door.
inline constexpr float kPassesPerSecond = 140;
inline constexpr float kLeastPasses = 2, kMostPasses = 8;
inline constexpr float kTouchMargin = 2.0F;  // Times the distance that an agent can walk in a step.
inline constexpr float kPushGain = 0.37F;    // With more, a packed crowd overshoots and shivers.
inline constexpr float kToleratedOverlap = 0.04F;
inline constexpr float kBackingOff = 1.1F;

// Piles. Overlap is summed over the neighbours, each from 0 at contact to 1 on the same spot.
inline constexpr float kBuriedAbove = 2.2F;
inline constexpr float kUnburiedBelow = 0.5F;
inline constexpr float kPushInPile = 0.08F;  // Of the distance that an agent can walk in a step.

// Rest.
inline constexpr float kStillSpeedShare = 0.002F;  // Of its speed. Slower than this, an agent is still.
inline constexpr float kAsleepAfter = 0.5F;        // Seconds.
inline constexpr float kRestsBelow = 0.1F;  // Summed overlap, as in a pile. With more it does not sleep.

// Gathering.
/// The share of its speed at which one who has settled closes a gap.
inline constexpr float kClosingSpeedShare = 0.5F;
/// Seconds of stall after which an agent gives up a goal that an idle stranger stands on.
inline constexpr float kLongestPatience = 14.5F;  // Seconds of stall.

}  // namespace throng
