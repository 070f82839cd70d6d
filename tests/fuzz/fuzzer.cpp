// usage: fuzz_PART --reader=NAME FOLDER [libFuzzer's options]. Seeds are written into the folder.
// With no arguments, it lists its readers.
#include <cstdint>
#include <filesystem>

#include "tests/fuzz/readers.hpp"

namespace {

throng::test::FuzzedReader chosen;

void write_seeds(const std::string& folder) {
  int count = 0;
  for (const throng::test::Bytes& seed : chosen.seeds())
    throng::test::insist(throng::write_file((folder + "/seed-" + std::to_string(++count)).c_str(), seed));
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const auto readers = throng::test::THRONG_FUZZED_READERS();
  for (const auto& reader : readers) {
    if (*argc < 3 || (*argv)[1] != "--reader=" + std::string(reader.name)) continue;
    chosen = reader;
    if (std::filesystem::is_directory((*argv)[2])) write_seeds((*argv)[2]);
    return 0;
  }
  for (const auto& reader : readers) std::puts(std::string(reader.name).c_str());
  std::exit(*argc == 1 ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen.read(std::as_bytes(std::span(data, size))));
  return 0;
}
