// usage: fuzz_PART --reader=NAME FOLDER [libFuzzer's options]. Seeds are written into the folder.
// With no arguments, it lists its readers.
#include <cstdint>
#include <filesystem>

#include "tests/fuzz/mutator.hpp"
#include "tests/fuzz/readers.hpp"

namespace {

throng::test::FuzzedReader chosen;
throng::test::Mutator mutator;

void use_seeds(const std::string& folder) {
  int count = 0;
  for (const throng::test::Bytes& seed : chosen.seeds()) {
    mutator.learn({reinterpret_cast<const char*>(seed.data()), seed.size()});
    throng::test::insist(throng::write_file((folder + "/seed-" + std::to_string(++count)).c_str(), seed));
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const auto readers = throng::test::THRONG_FUZZED_READERS();
  for (const auto& reader : readers) {
    if (*argc < 3 || (*argv)[1] != "--reader=" + std::string(reader.name)) continue;
    chosen = reader;
    mutator.learn(chosen.words);
    if (std::filesystem::is_directory((*argv)[2])) use_seeds((*argv)[2]);
    return 0;
  }
  for (const auto& reader : readers) std::puts(std::string(reader.name).c_str());
  std::exit(*argc == 1 ? 0 : 2);
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  throng::Random random(seed);
  if (size == 0 || random.below(2) == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string input(reinterpret_cast<const char*>(data), size);
  mutator.mutate(input, random);
  return input.copy(reinterpret_cast<char*>(data), max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static_cast<void>(chosen.read(std::as_bytes(std::span(data, size))));
  return 0;
}
