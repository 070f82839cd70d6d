#include "scene/csv.hpp"

#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "scene/text.hpp"

namespace throng::samples {
namespace {

namespace fs = std::filesystem;

/// As printf's ",%.4f", which would take most of the time of a run that writes tracks.
void append_decimal(std::string& text, float value) {
  const long long units = std::llrint(static_cast<double>(value) * 1e4);
  text.append(units < 0 ? ",-" : ",").append(std::to_string(std::abs(units) / 10000));
  const std::size_t point = text.size();
  text.append(std::to_string(10000 + std::abs(units) % 10000));
  text[point] = '.';
}

std::string name_field(const Simulation& simulation, Name name) {
  if (!name) return {};
  const std::string_view text = simulation.world().minds().text_of(name);
  return text.empty() ? formatted("#%08x", name.hash) : csv_field(text);
}

}  // namespace

void StreamedFile::Discard::operator()(std::FILE* file) const {
  std::fclose(file);
  if (!temporary.empty()) std::remove(temporary.c_str());
}

Status StreamedFile::failure() const {
  return Status::error(StatusCode::io, "%s: cannot write: %s", path_.c_str(), std::strerror(errno));
}

Result<StreamedFile> StreamedFile::open(const std::string& path) {
  std::error_code ignored;
  const bool is_new = !fs::exists(fs::symlink_status(path, ignored));
  // A name such as /dev/fd/3 stands for a file that somebody has open, which a rename would leave behind.
  const bool replaces = fs::is_regular_file(path, ignored) && !path.starts_with("/dev/fd/") &&
                        !path.starts_with("/dev/std") && !path.starts_with("/proc/");
  StreamedFile file;
  file.path_ = path;
  // Through a symbolic link, the file that it leads to is replaced.
  file.target_ = is_new ? path : replaces ? fs::canonical(path, ignored).string() : "";
  const std::string temporary = file.target_.empty() ? "" : file.target_ + ".partial";
  file.file_ = {std::fopen((temporary.empty() ? path : temporary).c_str(), "wb"), Discard{temporary}};
  if (!file.file_) return file.failure();
  return file;
}

Status StreamedFile::write(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size() ? Status{} : failure();
}

Status StreamedFile::close() {
  if (std::fflush(file_.get()) != 0) return failure();
  const std::string temporary = std::exchange(file_.get_deleter().temporary, {});
  file_.reset();
  std::error_code error;
  if (!temporary.empty()) fs::rename(temporary, target_, error);
  return error ? failure() : Status{};
}

std::string track_rows(const Simulation& simulation) {
  const World& world = simulation.world();
  const AgentColumns agents = world.columns();
  const std::string tick = std::to_string(simulation.tick()) + ',';
  std::string text;
  for (const AgentId agent : agents.ids) {
    if (!agent) continue;
    text.append(tick).append(std::to_string(agent.index));
    for (const auto& column : {agents.x, agents.y, agents.z}) append_decimal(text, column[agent.index]);
    text.append(",").append(name_of(agents.status[agent.index]));
    text.append(",").append(name_field(simulation, world.minds().state(agent))).append("\n");
  }
  return text;
}

std::string event_rows(const Simulation& simulation) {
  const std::string tick = std::to_string(simulation.tick());
  std::string text;
  for (const Event& event : simulation.world().events()) {
    const std::string other = event.other ? std::to_string(event.other.index) : "";
    const std::string detail = event.kind == EventKind::arrived
                                   ? name_of(static_cast<AgentStatus>(event.detail))
                                   : std::to_string(event.detail);
    text += formatted("%s,%u,%s,%s,%s,%s,%g\n", tick.c_str(), event.agent.index, name_of(event.kind),
                      other.c_str(), name_field(simulation, event.name).c_str(), detail.c_str(), event.value);
  }
  return text;
}

}  // namespace throng::samples
