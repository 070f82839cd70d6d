// A run's tracks and events as CSV.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "scene/simulation.hpp"

namespace throng::samples {

/// A file too large to keep in memory. It takes its place on close(), so a run that fails or is
/// killed leaves the old one.
class StreamedFile {
 public:
  static Result<StreamedFile> open(const std::string& path);

  Status write(std::string_view text);
  Status close();

 private:
  struct Discard {
    std::string temporary;  ///< Empty for a pipe or a device, which is written in place.
    void operator()(std::FILE* file) const;
  };

  Status failure() const;

  std::string path_, target_;
  std::unique_ptr<std::FILE, Discard> file_;
};

inline constexpr std::string_view kTracksHeader = "tick,agent,x,y,z,status,state\n";
inline constexpr std::string_view kEventsHeader = "tick,agent,event,other,name,detail,value\n";

/// The rows for the simulation's present tick.
std::string track_rows(const Simulation& simulation);
std::string event_rows(const Simulation& simulation);

}  // namespace throng::samples
