#include <cmath>
#include <functional>
#include <limits>

#include "base/random.hpp"
#include "tests/kernel/behavior/trees.hpp"

namespace throng::test {
namespace {

std::string script(const std::string& code) { return "<Script code=\"" + code + "\"/>"; }

Rehearsal after(const std::string& code, const NodeCatalog& catalog = {}) {
  Rehearsal rehearsal = rehearse(script(code), "", catalog);
  rehearsal.tick();
  return rehearsal;
}

Value result_of(const std::string& code, const NodeCatalog& catalog = {}) {
  Rehearsal rehearsal = after(code, catalog);
  return entry(rehearsal, "r");
}

TEST(Scripts, OperatorsBindAsInBehaviorTreeCpp) {
  const std::pair<const char*, float> cases[] = {{"1 + 2 * 3", 7},
                                                 {"(1 + 2) * 3", 9},
                                                 {"7 - 2 - 1", 4},
                                                 {"1 / 2", 0.5F},
                                                 {"-2 * -3", 6},
                                                 {"6 & 3 == 2", 1},
                                                 {"1 | 2 & 4", 1},
                                                 {"1 | 3 ^ 1", 2},
                                                 {"3 & 1 + 1", 2},
                                                 {"~5", -6},
                                                 {"0x1F", 31},
                                                 {"1e3", 1000},
                                                 {"2.5E-1", 0.25F},
                                                 {"1 < 2 < 3", 1},
                                                 {"3 > 2 > 2", 0},
                                                 {"1 == 1 != 2", 1},
                                                 {"!0 && !!7", 1},
                                                 {"1 || 0 && 0", 1},
                                                 {"0 ? 1 : 0 ? 2 : 3", 3},
                                                 {"true + true", 2},
                                                 {"0.1 + 0.2 == 0.3", 1},
                                                 {"1 == 1.000001", 0},
                                                 {"1.1 + 2.2 == 3.3", 1},
                                                 {"3.3 - 1.1 - 2.2 == 0", 1},
                                                 {"1000.1 * 3 != 3000.3", 0},
                                                 {"2000000000 == 2000000001", 0},
                                                 {"'a' == 'a'", 1},
                                                 {"'a' != 'b'", 1},
                                                 {"'5' == 5", 1},
                                                 {"'true' == true", 1},
                                                 {"'1' == '1.0'", 0},
                                                 {"2 <= 2 >= 2", 1},
                                                 {"5 > 4 ? 1.5 : 2", 1.5F}};
  for (const auto& [code, value] : cases)
    EXPECT_EQ(result_of(std::string("r := ") + code).as<float>(), value) << code;
}

TEST(Scripts, BothSidesOfLogicRunButChoicesAndChainsAreLazy) {
  EXPECT_EQ(result_of("r := 0; 0 && (r += 1); 1 || (r += 2)"), Value(3));
  EXPECT_EQ(result_of("r := 0; 1 ? (r += 1) : (r += 2); 2 < 1 < (r += 4)"), Value(1));
  EXPECT_EQ(result_of("a := 2 r := a := 5;; "), Value(5));
}

TEST(Scripts, EntriesTakeTheirTypeFromTheirValues) {
  EXPECT_EQ(result_of("r := 7; r /= 2"), Value(3.5F));
  EXPECT_EQ(result_of("r := 1; r = 0.5"), Value(0.5F));
  EXPECT_EQ(result_of("r := 1; r = 2.0"), Value(2));
  EXPECT_EQ(result_of("r := 1; a := 2; r += a; a = '0.25'; r += a"), Value(3.25F));
  EXPECT_EQ(result_of("r := 7.0; r /= 2; r *= 3; r -= 1"), Value(9.5F));
  EXPECT_EQ(result_of("r := 16777217; r += 2"), Value(16777219));
  EXPECT_EQ(result_of("r := 2147483647; r += 1"), Value(2147483647));
  EXPECT_EQ(result_of("r := 1 < 2"), Value(true));
  EXPECT_EQ(result_of("r := true; r += 2"), Value(3.0F));
  EXPECT_EQ(result_of("r = 100; r -= 0.5"), Value(99.5F));
  EXPECT_EQ(result_of("r := never_set + 1"), Value(1.0F));
  EXPECT_EQ(result_of("r := 0 / 0"), Value(0.0F));
  EXPECT_EQ(result_of("mode := 'run'; r := mode == 'run' ? 'fast' : mode"), Value("fast"));
  EXPECT_EQ(result_of("r := 1; r = '12'"), Value(12));
  NodeCatalog catalog;
  ASSERT_OK(catalog.define("RED", 4));
  ASSERT_OK(catalog.declare("r", ValueType::real));
  EXPECT_EQ(result_of("r := RED; r += ('RED' == 4) / 2", catalog), Value(4.5F));
}

TEST(Scripts, AnIntThatTheGameDeclaredStaysOne) {
  NodeCatalog catalog;
  ASSERT_OK(catalog.declare("r", ValueType::integer));
  EXPECT_EQ(result_of("a := 7; a /= 2; r := a", catalog), Value(3));
  EXPECT_EQ(result_of("a := 7; a /= 2; b := a; r := b", catalog), Value(3));
  for (const char* code : {"r = 0.5", "a := 1; a = 0.5; r += a"})
    EXPECT_TRUE(fails(compile_tree(script(code), catalog), StatusCode::bad_data, "is given a fraction"))
        << code;

  World world = must(World::create({}));
  ASSERT_OK(world.minds().declare("r", ValueType::integer));
  EXPECT_OK(world.minds().add(must(compile_tree(script("r := 7; r /= 2")))));
  EXPECT_TRUE(fails(world.minds().add(must(compile_tree(script("r := 7; r *= 0.5")))), StatusCode::mismatch));
}

TEST(Scripts, AFractionThatTheGameWritesIsNotCutOff) {
  Rehearsal rehearsal = rehearse(script("r := 0; r += speed"));
  put(rehearsal, "speed", 2.5F);
  rehearsal.tick();
  EXPECT_EQ(number(rehearsal, "r"), 2.5F);
}

TEST(Scripts, AProductOfFractionsMayTimeANode) {
  Rehearsal rehearsal =
      rehearse("<Sequence>" + script("ms := 0.05 * 1000") + "<Sleep msec='{ms}'/></Sequence>");
  EXPECT_EQ(play(rehearsal, 3), "R|R|S");
}

TEST(Scripts, SetBlackboardReachesTheTopLevelFromASubtree) {
  Rehearsal rehearsal =
      rehearse_file(tree_file("<Sequence>" + script("a := 4") + "<SubTree ID='S'/></Sequence>",
                              subtree("S", "<SetBlackboard value='{@a}' output_key='@r'/>")));
  rehearsal.tick();
  EXPECT_EQ(number(rehearsal, "r"), 4);
}

TEST(Scripts, AnEntryThatNothingWritesOrDeclaresGivesAWarning) {
  NodeCatalog catalog;
  ASSERT_OK(catalog.declare("health", ValueType::real));
  const auto warnings = [&](const std::string& body) {
    std::string all;
    const CompileOptions options{.stub_unknown = true,
                                 .warn = [&](const std::string& message) { all += message; }};
    EXPECT_OK(
        compile_xml(tree_file("<Sequence>" + body + "</Sequence>", subtree("S", "<Sleep msec='{wait}'/>")),
                    catalog, options));
    return all;
  };
  EXPECT_EQ(
      warnings(script("a := helth")),
      R"(tree:1: warning: entry "helth" is read, but nothing writes or declares it; did you mean "health"?)");
  EXPECT_NE(warnings(script("pause := 1") + "<SubTree ID='S' wait='{puase}'/>").find("mean \"pause\""),
            std::string::npos);
  EXPECT_EQ(warnings(script("a := health + b; b = 1") + "<SubTree ID='S' wait='5'/>"), "");
  EXPECT_EQ(warnings("<Unknown out='{time}'/><SubTree ID='S' wait='{time}'/>"), "");
}

TEST(Scripts, VectorsAreCopiedComparedAndTakenApart) {
  EXPECT_EQ(result_of("v.x := 1; v.z := 3; r := v; r.y += 2"), Value(Vec3{1, 2, 3}));
  EXPECT_EQ(result_of("v := '1;2;3'; w := v; r := v == w && v.y == 2 && v != '1,2,4'"), Value(true));
  EXPECT_EQ(result_of("v.z := 1; r := v == w"), Value(false));
}

TEST(Scripts, VectorsHaveArithmetic) {
  const std::string start = "v := vector(3, 0, 4); w := vector(1, 2, 1 + 1); ";
  EXPECT_EQ(result_of(start + "r := -v + w * 2 - '1;1;1' + 0.5 * (w / 2)"), Value(Vec3{-1.75F, 3.5F, -0.5F}));
  EXPECT_EQ(result_of(start + "r := v; r /= length(r); r *= 10; r += w"), Value(Vec3{7, 2, 10}));
  EXPECT_EQ(result_of(start + "r := v; r = vector(r.z, r.x, r.y)"), Value(Vec3{4, 3, 0}));
  EXPECT_EQ(result_of(start + "r := length(v) > length(w) ? w : v"), Value(Vec3{1, 2, 2}));
  EXPECT_EQ(result_of(start + "r := distance(v + w, w) + length(w)"), Value(8.0F));
  EXPECT_EQ(result_of(start + "r := v + w == w + v && v * 2 != v"), Value(true));
  // Entries that only the game writes take their types from their use.
  EXPECT_EQ(result_of("gap := a - b * k; r := length(gap) + distance(c, '0;3;4')"), Value(5.0F));
}

TEST(Scripts, NumbersHaveMinMaxAndAbs) {
  EXPECT_EQ(result_of("r := min(2, 0.5) + max(-3, abs(-4.5))"), Value(5.0F));
  EXPECT_EQ(result_of("r := 7; r = max(0, min(r - 10, 5))"), Value(0));
  EXPECT_EQ(result_of("min := 3; r := min(min, 9) == 3"), Value(true));
}

TEST(Scripts, OnlyBytecodeWithFunctionsIsOfVersion2) {
  const auto version = [](const char* code) {
    const std::vector<std::byte> bytes = must(compile_tree(script(code))).to_bytes();
    EXPECT_EQ(must(Behavior::from_bytes(bytes)).to_bytes(), bytes);
    return static_cast<int>(bytes[8]);
  };
  EXPECT_EQ(version("v.x := 1; w := v"), 1);
  EXPECT_EQ(version("v := v / length(v)"), 2);
  EXPECT_NE(
      disassemble(must(compile_tree(script("v := vector(abs(a), 1, 2)")))).find("v := vector(abs(a), 1, 2)"),
      std::string::npos);
  std::string nested = "v";
  for (int level = 0; level < 30; ++level) nested.insert(0, "v * length(").append(")");
  EXPECT_TRUE(fails(compile_tree(script("v := " + nested)), StatusCode::capacity, "too long"));
}

TEST(Scripts, ARemovedAgentReadsAsNone) {
  NodeCatalog catalog;
  ASSERT_OK(catalog.declare("target", ValueType::agent));
  Rehearsal rehearsal =
      rehearse(R"(<ScriptCondition code="last := target; target && last == target"/>)", "", catalog);
  EXPECT_EQ(play(rehearsal, 1), "F");
  const AgentId other = must(rehearsal.world().add_agent({.position = {5, 0, 0}}));
  put(rehearsal, "target", other);
  EXPECT_EQ(play(rehearsal, 1), "S");
  EXPECT_EQ(entry(rehearsal, "last"), Value(other));
  ASSERT_OK(rehearsal.world().remove_agent(other));
  must(rehearsal.world().add_agent({.position = {5, 0, 0}}));
  EXPECT_EQ(play(rehearsal, 1), "F");
}

TEST(Scripts, SetBlackboardReadsItsTextAsTheEntrysType) {
  const auto set = [](const std::string& value, const std::string& key) {
    return "<SetBlackboard value=\"" + value + "\" output_key=\"" + key + "\"/>";
  };
  Rehearsal rehearsal =
      rehearse("<Sequence>" + set("42", "n") + set("1;2;3", "v") + set("{v}", "w") + set("1", "s") +
               set("off", "s") + set("1", "f") + set("2.5", "f") + set("true", "b") + "</Sequence>");
  EXPECT_EQ(play(rehearsal, 1), "S");
  EXPECT_EQ(entry(rehearsal, "n"), Value(42));
  EXPECT_EQ(entry(rehearsal, "w"), Value(Vec3{1, 2, 3}));
  EXPECT_EQ(entry(rehearsal, "s"), Value("off"));
  EXPECT_EQ(entry(rehearsal, "f"), Value(2.5F));
  EXPECT_EQ(entry(rehearsal, "b"), Value(true));
}

TEST(Scripts, MistakesAreNamed) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "it is empty"},
      {"a := 1.", "not a 32-bit number"},
      {"a := .5", "expected a value"},
      {"a := 3000000000", "not a 32-bit number"},
      {"a := 5 % 2", "expected a value at \"%\""},
      {"a := (1", "expected \")\" at the end"},
      {"a := 1 ? 2", "expected \":\""},
      {"a := 'open", "not closed"},
      {"a := max(1)", "cannot call"},
      {"1 := a", "only an entry"},
      {"a.w := 1", ".x, .y and .z"},
      {"a := 1; a = 'x'", "\"x\" is not a number"},
      {"a := 'x'; a = 1", "type conflict"},
      {"a := 'x'; a < 'y'", "only numbers have an order"},
      {"a := 'x'; b := a * 2", "entry \"a\" (name) is used as a number"},
      {"a := 1.5 & 1", "whole numbers"},
      {"a := sqrt(2)", "the functions are"},
      {"a := length(1)", "is used as vector"},
      {"v.x := 1; v := v * v", "is used as a number"},
      {"v.x := 1; v := v + 1", "is used as vector"},
      {"v.x := 1; v := 2 / v", "is used as"},
      {"v.x := 1; a := abs(v)", "is used as a number"},
      {"v.x := 1; v := v * (a := 2)", "cannot hold an assignment"},
      {"v.x := 1; !v", "neither true nor false"}};
  for (const auto& [code, words] : cases) {
    const Result<Behavior> behavior = compile_tree("\n" + script(code));
    EXPECT_TRUE(fails(behavior, StatusCode::bad_data, words)) << code;
    EXPECT_TRUE(fails(behavior, StatusCode::bad_data, "tree:2: ")) << code;
  }
  for (const char* code : {"a := 'x' + 'y'", "a := 'x' .. 1", "a := 'x'; a += 'y'"}) {
    EXPECT_TRUE(fails(compile_tree(script(code)), StatusCode::unsupported, "building strings")) << code;
  }
  std::string sum = "1";
  for (int term = 0; term < 5000; ++term) sum += "+1";
  for (const std::string& code : {std::string(100000, '(') + "1", std::string(100000, '!') + "1", sum}) {
    EXPECT_TRUE(fails(compile_tree(script(code)), StatusCode::capacity, "nested too deeply"));
  }
}

TEST(Scripts, RandomTextNeverGivesUnsoundBytecode) {
  const char* words[] = {"a",  "b", "v",  "v.x", "1", "0.5", "'s'", "'1;2;3'", "true", ":=", "=", "+=",
                         "==", "<", "&&", "+",   "-", "&",   "!",   "?",       ":",    "(",  ")", ";"};
  Random random(3);
  int compiled = 0;
  const NodeCatalog catalog;
  for (int round = 0; round < 20000; ++round) {
    std::string code;
    for (std::uint32_t place = 0, size = 1 + random.below(9); place < size; ++place) {
      code += words[random.below(8) == 0 ? random.below(24)
                    : place % 2 == 0     ? random.below(9)
                                         : 9 + random.below(15)];
      code += ' ';
    }
    const TreeDocument document{
        {{"Main", {round % 2 == 0 ? "Script" : "ScriptCondition", {{"code", code}}}}}};
    const Result<Behavior> behavior = compile(document, catalog);
    compiled += behavior.ok() ? 1 : 0;
    ASSERT_FALSE(fails(behavior, StatusCode::bad_data, "invalid bytecode")) << code;
  }
  EXPECT_GT(compiled, 2000);
}

/// The SIMD comparisons, against the same comparisons on each agent's values.
TEST(Scripts, ColumnComparisonsMatchPlainOnes) {
  constexpr std::uint32_t kCount = 150;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto equal = [](double a, double b) {
    return std::abs(a - b) <= 0.5 && std::abs(a - b) * 0x1p21 <= std::max({1.0, std::abs(a), std::abs(b)});
  };
  const std::pair<const char*, std::function<bool(double, double)>> relations[] = {
      {"<", std::less<>()},    {"<=", std::less_equal<>()},
      {">", std::greater<>()}, {">=", std::greater_equal<>()},
      {"==", equal},           {"!=", std::not_fn(equal)}};
  const char* sides[] = {"f", "g", "i", "j", "t", "1", "0.5", "-2", "16777217"};
  const float floats[] = {0, 1, 1 + 0x1p-21F, 1 + 0x1p-20F, 0.5F, -2, 16777216, kInfinity, std::nanf("")};
  const std::int32_t ints[] = {0, 1, -2, 16777217, 16777216, INT32_MIN, INT32_MAX};
  NodeCatalog catalog;
  for (const char* name : {"f", "g"}) ASSERT_OK(catalog.declare(name, ValueType::real));
  for (const char* name : {"i", "j"}) ASSERT_OK(catalog.declare(name, ValueType::integer));
  ASSERT_OK(catalog.declare("t", ValueType::boolean));

  std::string code;
  int count = 0;
  for (const auto& relation : relations) {
    for (const char* left : sides) {
      for (const char* right : sides)
        code += "r" + std::to_string(count++) + " := " + left + relation.first + right + ";";
    }
  }
  const Behavior behavior = must(compile_tree(script(code), catalog));
  for (const Isa isa : supported_isas()) {
    World world = must(World::create({.max_agents = kCount, .isa = isa}));
    Minds& minds = world.minds();
    const BehaviorId id = must(minds.add(behavior));
    Random random(1);
    std::vector<std::vector<double>> values;
    for (std::uint32_t slot = 0; slot < kCount; ++slot) {
      must(world.add_agent({.position = {float(slot), 0, 0}, .behavior = id}));
      values.push_back({minds.column<float>("f")[slot] = floats[random.below(9)],
                        minds.column<float>("g")[slot] = floats[random.below(9)],
                        double(minds.column<std::int32_t>("i")[slot] = ints[random.below(7)]),
                        double(minds.column<std::int32_t>("j")[slot] = ints[random.below(7)]),
                        double(minds.column<bool>("t")[slot] = random.below(2) == 0), 1, 0.5, -2, 16777217});
    }
    ASSERT_OK(world.step(0.01F));
    for (int index = 0; index < count; ++index) {
      const std::span<const bool> results = minds.column<bool>(Name("r" + std::to_string(index)));
      for (std::uint32_t slot = 0; slot < kCount; ++slot) {
        ASSERT_EQ(results[slot],
                  relations[index / 81].second(values[slot][index / 9 % 9], values[slot][index % 9]))
            << sides[index / 9 % 9] << relations[index / 81].first << sides[index % 9] << " on "
            << name_of(isa);
      }
    }
  }
}

}  // namespace
}  // namespace throng::test
