// Apart from the rest of the arena, because the JSON library is slow to compile.
#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "scene/text.hpp"
#include "survival/arena.hpp"

namespace throng::samples::survival {
namespace {

using Json = nlohmann::ordered_json;

/// With a float's digits, and not those of the double that it widens to.
Json number(float value) {
  char text[32];
  return Json::parse(text, std::to_chars(text, std::end(text), value).ptr, nullptr, false);
}

std::string seen_from(const std::string& file, const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  const fs::path relative = fs::proximate(whole, fs::absolute(file, error).parent_path(), error);
  return (error ? whole : relative).generic_string();
}

}  // namespace

Status Arena::write_scene(const std::string& path, const std::string& behavior,
                          const Matchup& matchup) const {
  Json json = Json::parse(text_, nullptr, false, true);
  if (!json.is_object()) return Status::error(StatusCode::bad_data, "%s: is not JSON", scene_.path.c_str());
  json["level"] = seen_from(path, scene_.level);
  for (const Profile& profile : scene_.profiles) {
    if (!profile.behavior.empty())
      json["profiles"][profile.name]["behavior"] = seen_from(path, profile.behavior);
  }
  json["profiles"]["enemy"]["behavior"] = behavior;
  json["profiles"]["enemy"]["speed"] = number(matchup.speed);
  json["rules"]["skill"] = number(matchup.skill);
  json["rules"]["player_health"] = number(matchup.player_health);
  json["rules"]["enemy"] = {
      {"health", number(matchup.health)}, {"damage", number(matchup.damage)}, {"rest", number(matchup.rest)}};
  return write_text(path, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace throng::samples::survival
