#include <atomic>
#include <cfenv>
#include <filesystem>

#include "base/arena.hpp"
#include "base/stream.hpp"
#include "jobs/jobs.hpp"
#include "tests/support/schedulers.hpp"
#include "tests/support/worlds.hpp"
#include "throng/file.hpp"

namespace throng::test {
namespace {

std::vector<std::byte> small_file(std::uint32_t version = 1) {
  Writer writer("TESTFILE", version);
  writer.section("NEXT");
  writer.put(1.5F);
  writer.section("BODY");
  writer.put(Vec3{1, 2, 3});
  writer.put_text("text");
  return writer.finish();
}

Result<Container> open_small(std::span<const std::byte> bytes) {
  return Container::open(bytes, "TESTFILE", 1, "test");
}

TEST(Stream, ReadsBackSectionsInAnyOrder) {
  const auto bytes = small_file();
  const Container file = must(open_small(bytes));
  Reader body = file.section("BODY");
  EXPECT_EQ(body.get<Vec3>(), (Vec3{1, 2, 3}));
  EXPECT_EQ(body.get_text(), "text");
  EXPECT_TRUE(body.at_end() && body.ok());
  EXPECT_EQ(file.section("NEXT").get<float>(), 1.5F);
  EXPECT_FALSE(file.has("NONE"));

  EXPECT_EQ(body.get<std::uint32_t>(), 0U);
  EXPECT_TRUE(fails(body.status(), StatusCode::bad_data, "ends too early"));
}

TEST(Stream, RefusesEveryTruncationAndFlippedBit) {
  auto bytes = small_file();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_FALSE(open_small(std::span(bytes).first(at)).ok());
    for (int bit = 0; bit < 8; ++bit) {
      bytes[at] ^= std::byte{1} << bit;
      EXPECT_FALSE(open_small(bytes).ok());
      bytes[at] ^= std::byte{1} << bit;
    }
  }
  EXPECT_TRUE(fails(open_small(small_file(2)), StatusCode::unsupported, "version 2"));
}

TEST(File, ErrorsNameThePathAndAFailedWriteKeepsTheOldFile) {
  const auto folder = std::filesystem::path(::testing::TempDir()) / "throng_file_test";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  const std::string path = (folder / "data").string();
  EXPECT_TRUE(fails(read_file(path.c_str()), StatusCode::io, path));
  EXPECT_TRUE(fails(read_file(folder.string().c_str()), StatusCode::io, "cannot read"));

  ASSERT_OK(write_file(path.c_str(), small_file()));
  EXPECT_TRUE(fails(read_file(path.c_str(), 10), StatusCode::capacity, "limit of 10 bytes"));
  std::filesystem::create_directories(folder / "data.partial" / "in the way");
  EXPECT_TRUE(fails(write_file(path.c_str(), small_file(2)), StatusCode::io, path));
  EXPECT_EQ(must(read_file(path.c_str())), small_file());
  std::filesystem::remove_all(folder);
}

TEST(Arena, CopiesOnlyStateAndFreesWhatItReleases) {
  Arena arena(default_allocator());
  const auto state = arena.state<int>(5000);
  const std::size_t before = arena.bytes();
  const auto scratch = arena.scratch<int>(7);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(state.data()) % 64, 0U);
  state[4999] = scratch[0] = 1;
  std::vector<std::byte> image(arena.state_bytes());
  arena.copy_state_to(image.data());
  state[4999] = scratch[0] = 2;
  arena.copy_state_from(image.data());
  EXPECT_EQ(state[4999], 1);
  EXPECT_EQ(scratch[0], 2);
  arena.release(scratch.data());
  EXPECT_EQ(arena.bytes(), before);
}

TEST(Math, DirectionMatchesTheCLibrary) {
  for (int step = -1000; step <= 1000; ++step) {
    const float angle = static_cast<float>(step) * 0.01F;
    EXPECT_NEAR(direction_of(angle).x, std::cos(angle), 3e-6);
    EXPECT_NEAR(direction_of(angle).z, std::sin(angle), 3e-6);
  }
}

TEST(Jobs, RunEachChunkOnce) {
  ThreadScheduler scheduler(5);
  Jobs jobs(&scheduler);
  for (const std::uint32_t count : {0U, 1U, 4U, 5U, 333U}) {
    std::vector<std::atomic<int>> runs(count);
    jobs.for_each("test", count,
                  [&](std::uint32_t chunk, std::uint32_t worker) { runs[chunk] += worker < 5 ? 1 : 9; });
    for (const auto& times : runs) EXPECT_EQ(times, 1);
  }
}

TEST(FloatMode, TheHostsRoundingNeitherMattersNorChanges) {
  const auto hash_under = [](int rounding) {
    World world = open_world(100);
    add_mixed_crowd(world, 100, 1);
    std::fesetround(rounding);
    for (int tick = 0; tick < 20; ++tick) EXPECT_OK(world.step(kTick));
    volatile float third = 1;
    third = third / 3;
    EXPECT_EQ(third < 0.33333334F, rounding == FE_DOWNWARD);
    std::fesetround(FE_TONEAREST);
    return world.state_hash();
  };
  EXPECT_EQ(hash_under(FE_TONEAREST), hash_under(FE_DOWNWARD));
}

}  // namespace
}  // namespace throng::test
