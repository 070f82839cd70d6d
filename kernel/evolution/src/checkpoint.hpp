// The stored form of a search.
#pragma once

#include <cstdint>
#include <vector>

#include "base/stream.hpp"
#include "throng/evolution.hpp"

namespace throng::evolution {

/// All that changes. Random numbers are keyed by the generation, so they need no state.
struct Progress {
  std::vector<GenerationLog> log;
  std::vector<Member> population;
};

void put_numbers(Writer& out, std::span<const double> numbers);
/// They must be `count`, and finite.
std::vector<double> get_numbers(Reader& in, std::size_t count);
std::uint64_t hash_of(const Candidate& candidate);

std::vector<std::byte> write_checkpoint(const Progress& progress, const Problem& problem,
                                        const SearchDef& def);
/// The caller has still to check that the trees compile.
Result<Progress> read_checkpoint(std::span<const std::byte> bytes, const Problem& problem,
                                 const SearchDef& def);

}  // namespace throng::evolution
