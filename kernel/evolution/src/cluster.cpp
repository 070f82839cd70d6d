#include "throng/cluster.hpp"

#ifdef THRONG_HAS_MPI
#include <mpi.h>
#endif

#include <cstdlib>
#include <numeric>
#include <string>
#include <utility>

namespace throng::evolution {

Cluster::Cluster(Cluster&& other) noexcept
    : rank_(other.rank_), size_(other.size_), ends_mpi_(std::exchange(other.ends_mpi_, false)) {}

#ifdef THRONG_HAS_MPI

Result<Cluster> Cluster::join() {
  int started = 0, ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (ended != 0) return Status::error(StatusCode::unsupported, "MPI has ended, and cannot start again");
  Cluster cluster;
  if (started == 0) {
    // With no launcher, starting MPI would start a daemon and open sockets for nothing.
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    if (!is_set("OMPI_COMM_WORLD_SIZE") && !is_set("PMIX_RANK") && !is_set("PMI_RANK")) return cluster;
    int granted = 0;
    if (MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted) != MPI_SUCCESS) {
      return Status::error(StatusCode::io, "MPI could not start");
    }
    cluster.ends_mpi_ = true;
  }
  int rank = 0, size = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  cluster.rank_ = rank;
  cluster.size_ = size;
  return cluster;
}

Cluster::~Cluster() {
  if (ends_mpi_) MPI_Finalize();
}

// MPI's default error handler ends the whole job, so these calls return only on success.
std::vector<std::vector<std::byte>> Cluster::exchange(std::span<const std::byte> own) const {
  if (size_ == 1) return {{own.begin(), own.end()}};
  const int own_size = static_cast<int>(own.size());
  std::vector<int> sizes(size_), starts(size_);
  MPI_Allgather(&own_size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::vector<std::byte> all(starts.back() + sizes.back());
  MPI_Allgatherv(own.data(), own_size, MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  std::vector<std::vector<std::byte>> by_rank(size_);
  for (std::uint32_t rank = 0; rank < size_; ++rank) {
    by_rank[rank].assign(all.begin() + starts[rank], all.begin() + starts[rank] + sizes[rank]);
  }
  return by_rank;
}

#else

Result<Cluster> Cluster::join() {
  // Open MPI; MPICH, Intel MPI and MS-MPI; MVAPICH; Slurm's srun; Flux.
  constexpr const char* kSizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                    "SLURM_STEP_NUM_TASKS", "FLUX_JOB_SIZE"};
  // PMIx and Cray's launchers give only a rank. The failure of any process ends the job.
  constexpr const char* kRanks[] = {"PMIX_RANK",    "PMI_RANK",    "PMI_ID",
                                    "SLURM_PROCID", "ALPS_APP_PE", "PALS_RANKID"};
  const auto refuse_above = [](long most, const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || std::strtol(value, nullptr, 10) <= most) return Status();
    return Status::error(
        StatusCode::unsupported,
        "this build has no MPI, so all the processes that were launched (%s is %s) would do the same work; "
        "install MPI and build with THRONG_MPI",
        name, value);
  };
  for (const char* name : kSizes) THRONG_TRY(refuse_above(1, name));
  for (const char* name : kRanks) THRONG_TRY(refuse_above(0, name));
  return Cluster();
}

Cluster::~Cluster() = default;

std::vector<std::vector<std::byte>> Cluster::exchange(std::span<const std::byte> own) const {
  return {{own.begin(), own.end()}};
}

#endif

Status Cluster::agree(const Status& own) const {
  const std::string text = own.ok() ? "" : static_cast<char>(own.code()) + std::string(own.message());
  for (const std::vector<std::byte>& fault : exchange(std::as_bytes(std::span(text)))) {
    if (fault.empty()) continue;
    return Status::error(static_cast<StatusCode>(fault[0]), "%.*s", static_cast<int>(fault.size() - 1),
                         reinterpret_cast<const char*>(fault.data() + 1));
  }
  return {};
}

}  // namespace throng::evolution
