// Paths are UTF-8 and a file can be replaced, on Windows too.
#include <filesystem>
#include <random>

#include "tests/support/checks.hpp"
#include "throng/file.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;

TEST(Utf8Path, NamesTheFileThatTheSystemShowsAndItCanBeReplaced) {
  const fs::path folder = fs::temp_directory_path() / ("throng-" + std::to_string(std::random_device{}()));
  fs::create_directory(folder);
  const fs::path native = folder / u8"地図 é 🌍.bin";
  const std::u8string utf8 = native.u8string();
  const std::string path(utf8.begin(), utf8.end());

  const std::vector<std::byte> first(100, std::byte{1}), second(7, std::byte{'\n'});
  ASSERT_OK(write_file(path.c_str(), first));
  EXPECT_EQ(fs::file_size(native), first.size());
  ASSERT_OK(write_file(path.c_str(), second));
  EXPECT_EQ(must(read_file(path.c_str())), second);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);

  EXPECT_TRUE(fails(read_file((path + "\xFF").c_str()), StatusCode::io, path));
  fs::remove_all(folder);
}

}  // namespace
}  // namespace throng::test
