#include "tests/support/checks.hpp"
#include "throng/cluster.hpp"

namespace throng::test {
namespace {

Status join_with(const char* variable, const char* value) {
  setenv(variable, value, 1);
  const Status status = evolution::Cluster::join().status();
  unsetenv(variable);
  return status;
}

TEST(WithoutMpi, AnyCommonLauncherIsNoticed) {
  for (const char* size :
       {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    EXPECT_TRUE(fails(join_with(size, "4"), StatusCode::unsupported, size));
    EXPECT_OK(join_with(size, "1"));
  }
  EXPECT_TRUE(fails(join_with("PMIX_RANK", "1"), StatusCode::unsupported, "no MPI"));
  EXPECT_OK(join_with("PMIX_RANK", "0"));
  EXPECT_OK(join_with("SLURM_NTASKS", "4")) << "a batch script has it too, and runs once";
}

}  // namespace
}  // namespace throng::test
