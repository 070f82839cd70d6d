// A folder of the test's own, and the throng command run as a user would.
#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/checks.hpp"

namespace throng::test {

inline std::string sample_scene(const std::string& name) {
  return source_path("samples/scenes/" + name + ".json");
}

inline ::testing::AssertionResult has(const std::string& text, const std::string& words) {
  if (text.find(words) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "no \"" << words << "\" in: " << text.substr(0, 2000);
}

inline std::vector<std::string> split(const std::string& text, char separator) {
  std::istringstream stream(text);
  std::vector<std::string> parts;
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

class Scratch : public ::testing::Test {
 protected:
  struct Run {
    int exit;
    std::string out, error;
  };

  Scratch() : folder_((std::filesystem::temp_directory_path() / "throng-XXXXXX").string()) {
    EXPECT_NE(mkdtemp(folder_.data()), nullptr);
  }
  ~Scratch() override { std::filesystem::remove_all(folder_); }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }

  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

#ifdef THRONG_COMMAND
  /// In the folder. An argument that starts with a slash is a path, which may hold spaces.
  Run throng(const std::vector<std::string>& arguments) const {
    std::string line = "cd '" + folder_ + "' && '" THRONG_COMMAND "'";
    for (const std::string& argument : arguments)
      line += argument[0] == '/' ? " '" + argument + "'" : " " + argument;
    const int status = std::system((line + " >stdout.txt 2>stderr.txt").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("stdout.txt"), read("stderr.txt")};
  }
#endif

 private:
  std::string folder_;
};

}  // namespace throng::test
