// The fuzzers' seeds and findings, in any build.
#include <filesystem>

#include "tests/fuzz/readers.hpp"
#include "tests/support/checks.hpp"

namespace throng::test {
namespace {

std::vector<FuzzedReader> all_readers() {
  std::vector<FuzzedReader> readers = library_readers();
  for (const FuzzedReader& reader : samples_readers()) readers.push_back(reader);
  return readers;
}

/// A finding is named READER-WHAT. If its fault is back, the reader stops the program.
TEST(Fuzz, SeedsAreAcceptedAndFindingsStayFixed) {
  for (const FuzzedReader& reader : all_readers()) {
    for (const Bytes& seed : reader.seeds()) EXPECT_OK(reader.read(seed)) << reader.name;
    for (const auto& file : std::filesystem::directory_iterator(source_path("tests/fuzz/seeds"))) {
      const std::string name = file.path().filename().string();
      if (name.starts_with(std::string(reader.name) + "-"))
        static_cast<void>(reader.read(source_file("tests/fuzz/seeds/" + name)));
    }
  }
}

}  // namespace
}  // namespace throng::test
