#pragma once

#include <cstdint>
#include <span>

#include "gene_pool.hpp"
#include "ranking.hpp"

namespace throng::evolution {

/// Tries candidates on every thread of every process. All that it refers to must outlive it.
struct FitnessEvaluator {
  const Problem& problem;
  const SearchDef& def;
  const GenePool& pool;
  const Cluster& cluster;

  /// Gives each member its scores and fitness. Of several failures, that of the first member counts.
  Status score(std::span<Member> members, std::span<const std::uint64_t> seeds, std::uint32_t level) const;
  /// The parts that have a weight, each less the size penalty.
  Point point_of(const Member& member) const;
};

}  // namespace throng::evolution
