#include "scene/json.hpp"
#include "scene/rules.hpp"

namespace throng::samples {

RulesMaker read_rules(const JsonValue& settings) {
  settings.fail("no game rules are built in");
  return {};
}

}  // namespace throng::samples
