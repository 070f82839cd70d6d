#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/status.hpp"

namespace throng::evolution {

/// The processes that an MPI launcher started, or this process alone. Call it from one thread.
class Cluster {
 public:
  /// Alone.
  Cluster() = default;
  /// Starts MPI under a launcher such as mpirun, and ends it with this object; do so once in a program.
  /// It uses MPI that the program has started itself. Otherwise it is alone.
  static Result<Cluster> join();

  Cluster(Cluster&& other) noexcept;
  Cluster& operator=(Cluster&&) = delete;
  ~Cluster();

  std::uint32_t rank() const { return rank_; }
  std::uint32_t size() const { return size_; }

  /// Every process must call these two. This one gives each the bytes of all, by rank; under 2 GiB in all.
  std::vector<std::vector<std::byte>> exchange(std::span<const std::byte> own) const;
  /// Gives each the failure of the lowest rank that has one, so that all stop together.
  Status agree(const Status& own) const;

 private:
  std::uint32_t rank_ = 0;
  std::uint32_t size_ = 1;
  bool ends_mpi_ = false;
};

}  // namespace throng::evolution
