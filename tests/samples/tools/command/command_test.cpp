// The throng command, as a user runs it.
#include <stb/stb_image.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "scene/json.hpp"
#include "scene/simulation.hpp"
#include "scene/text.hpp"
#include "tests/support/scratch.hpp"
#include "throng/debug_draw.hpp"
#include "throng/file.hpp"

namespace throng::samples {
namespace {

using test::has;
using test::must;
using test::sample_scene;
using test::split;

const char* const kSquare = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n";
/// Two rooms with a door at the bottom, and a closed cell on the right.
const char* const kRooms =
    "type octile\nheight 5\nwidth 11\nmap\n...@...@...\n...@...@...\n...@...@...\n.......@...\n.......@...\n";

double number_at(const JsonValue& value) {
  double number = NAN;
  value.read(number, -1e18, 1e18);
  return number;
}

std::string text_at(const JsonValue& value) {
  std::string text;
  value.read(text);
  return text;
}

class Command : public test::Scratch {
 protected:
  JsonFile report_of(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "run --report report.json");
    const Run run = throng(arguments);
    EXPECT_EQ(run.exit, 0) << run.error;
    return must(JsonFile::read(path("report.json")));
  }

  std::string hash_of(const std::vector<std::string>& arguments) const {
    return text_at(report_of(arguments).root()["state_hash"]);
  }

  void expect_refusal(const std::vector<std::string>& arguments, const std::string& words) const {
    const Run run = throng(arguments);
    EXPECT_EQ(run.exit, 2) << arguments[0];
    EXPECT_TRUE(has(run.error, words));
    EXPECT_EQ(split(run.error, '\n').size(), 1U) << run.error;
  }

  void expect_roaming(const std::string& level, int agents) const {
    const JsonFile report =
        report_of({test::outside_data(level), "--seconds 4 --agents", std::to_string(agents)});
    EXPECT_EQ(number_at(report.root()["agents"]), agents) << level;
    EXPECT_GT(number_at(report.root()["mean_speed"]), 0.8) << level;
  }

  std::string scene_with(const std::string& profile, const std::string& top = "") const {
    return write("scene.json",
                 "{" + top + R"("profiles": {"p": {)" + profile +
                     R"(}}, "groups": [{"profile": "p", "at": [[1, 0, 1]], "goal": [9, 0, 1]}]})");
  }
};

TEST_F(Command, WritesTracksEventsAndAReport) {
  const JsonFile report =
      report_of({sample_scene("head-on"), "--threads 2 --isa scalar --tracks t.csv --events e.csv"});
  EXPECT_EQ(number_at(report.root()["ticks"]), 450);
  EXPECT_EQ(number_at(report.root()["threads"]), 2);
  EXPECT_EQ(text_at(report.root()["isa"]), "scalar");
  EXPECT_EQ(number_at(report.root()["all_routed_tick"]), 1);
  EXPECT_GT(number_at(report.root()["bytes_per_agent"]), 0);
  EXPECT_GE(number_at(report.root()["step_ms"]["max"]), number_at(report.root()["step_ms"]["p99"]));
  EXPECT_EQ(report.root()["phase_ms"].members().size(), 8U);
  EXPECT_TRUE(has(read("stdout.txt"), "60 Hz frame"));

  const std::vector<std::string> rows = split(read("t.csv"), '\n');
  ASSERT_EQ(rows.size(), 1 + 2 * 451U);
  EXPECT_TRUE(rows[0].starts_with("tick,agent,x,y,z"));
  EXPECT_TRUE(rows[1].starts_with("0,0,-5.0000,"));
  double walked = 0;
  for (std::size_t row = 1 + 2 * 61; row < rows.size(); ++row) {
    const auto now = split(rows[row], ','), before = split(rows[row - 2], ',');
    walked += std::hypot(std::stod(now[2]) - std::stod(before[2]), std::stod(now[4]) - std::stod(before[4]));
  }
  EXPECT_NEAR(number_at(report.root()["mean_speed"]), walked / 2 / 13, 0.005);
  EXPECT_TRUE(has(read("e.csv"), ",1,arrived,,,arrived,"));
}

TEST_F(Command, DrawsEachGroupInItsColour) {
  ASSERT_EQ(throng({"run", sample_scene("door-both-ways"), "--seconds 1 --picture p.png"}).exit, 0);
  int width = 0, height = 0, channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path("p.png").c_str(), &width, &height, &channels, 3), stbi_image_free);
  ASSERT_NE(pixels, nullptr);
  for (const std::uint32_t group : {0, 1}) {
    int count = 0;
    for (const stbi_uc* at = pixels.get(); at != pixels.get() + 3 * width * height; at += 3) {
      count += Color{at[0], at[1], at[2]} == palette_color(group);
    }
    EXPECT_GT(count, 1000) << "more than the legend's square";
  }
}

TEST_F(Command, TracesPhasesInsideStepsWithARowForEachWorker) {
  ASSERT_EQ(throng({"run", sample_scene("town-1k"), "--seconds 1 --threads 2 --trace trace.json"}).exit, 0);
  const JsonFile trace = must(JsonFile::read(path("trace.json")));
  std::map<std::string, int> spans;
  std::map<double, int> rows;
  double step_end = 0, phase_end = 0;
  for (const JsonValue& event : trace.root()["traceEvents"].items()) {
    if (text_at(event["ph"]) != "X") continue;
    const std::string zone = text_at(event["cat"]);
    const double begin = number_at(event["ts"]), end = begin + number_at(event["dur"]);
    ++spans[zone];
    ++rows[number_at(event["tid"])];
    if (zone == "step") step_end = end;
    if (zone != "phase") continue;
    EXPECT_GE(begin, phase_end - 0.01);
    EXPECT_LE(end, step_end + 0.01);
    phase_end = end;
  }
  EXPECT_EQ(spans["step"], 30);
  EXPECT_EQ(spans["phase"], 30 * 8);
  EXPECT_EQ(rows.size(), 2U);
}

TEST_F(Command, GuardsHaveOneHashOnAnyThreadsAndInstructionSet) {
  const std::string scene = sample_scene("guards-10k");
  const std::string hash = hash_of({scene, "--seconds 1 --threads 1"});
  EXPECT_EQ(hash.size(), 16U);
  EXPECT_EQ(hash_of({scene, "--seconds 1 --threads 7"}), hash);
  for (const Isa isa : test::supported_isas()) {
    EXPECT_EQ(hash_of({scene, "--seconds 1 --threads 2 --isa", name_of(isa)}), hash) << name_of(isa);
  }
}

TEST_F(Command, OpensASaveFileOfVersion1) {
  // It was saved after 3 s, with routes under way, knowledge held and trees running.
  const std::string folder = test::source_path("tests/samples/data/");
  const Run run = throng({"run", folder + "stored.json", "--resume", folder + "stored-v1.save",
                          "--tracks tracks.csv --events events.csv"});
  ASSERT_EQ(run.exit, 0) << run.error;
  EXPECT_FALSE(has(run.out + run.error, "changed"));
  EXPECT_TRUE(has(read("tracks.csv"), "90,0,4.0834,0.0000,13.3203,walking,\n90,1,1.4658,0.0000,4.9267,"));
  EXPECT_TRUE(has(read("events.csv"), ",0,arrived,"));
}

TEST_F(Command, SaysWhenARadiusOrAGoalCannotApply) {
  const std::string mesh = test::source_path("tests/samples/data/stored.navmesh");
  EXPECT_TRUE(
      has(throng({"path --radius 1.5 --from 3,0,19 --to 19,0,3", mesh}).error, "baked for a radius of 0.3"));
  write("square.obj", kSquare);
  write("far.json", R"({"level": "square.obj", "seconds": 1, "profiles": {"w": {}},
                        "groups": [{"profile": "w", "at": [[5, 0, 5]], "goal": [500, 0, 5]}]})");
  EXPECT_TRUE(has(throng({"run far.json"}).out, "unreachable goal: 1"));
}

TEST(Readme, ShowsHelloAsItIs) {
  const auto text_of = [](const char* relative) {
    const auto bytes = must(read_file(test::source_path(relative).c_str()));
    return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  };
  const std::string hello = text_of("samples/hello/hello.cpp");
  EXPECT_TRUE(has(text_of("README.md"), hello));
  EXPECT_LT(split(hello, '\n').size(), 60U);
}

TEST_F(Command, ResumesInANewProcess) {
  const std::string scene = sample_scene("guards-10k");
  const std::string half = hash_of({scene, "--seconds 5 --threads 2 --save half.save"});
  const std::string whole = hash_of({scene, "--seconds 10"});
  EXPECT_NE(half, whole);
  const Isa other = test::supported_isas().size() > 2 ? Isa::sse2 : Isa::scalar;
  EXPECT_EQ(hash_of({scene, "--seconds 10 --threads 1 --resume half.save --isa", name_of(other)}), whole);
  write("cut.save", read("half.save").substr(0, 1000));
  expect_refusal({"run --resume cut.save", sample_scene("head-on")}, "cut.save");
}

TEST_F(Command, TheOrderOfProfilesDoesNotChangeWhatASaveResumesAs) {
  const std::string far = R"("far": {"senses": {"factions": [1], "sight_range": 30}})";
  const std::string near = R"("near": {"faction": 1, "senses": {"factions": [0], "sight_range": 2}})";
  const auto scene = [&](const std::string& name, const std::string& profiles) {
    return write(name, R"({"level": "square.obj", "profiles": {)" + profiles + R"(}, "groups": [
      {"profile": "near", "count": 9, "goal": "roam"}, {"profile": "far", "count": 9, "goal": "roam"}]})");
  };
  write("square.obj", kSquare);
  const std::string one = scene("one.json", far + "," + near), other = scene("other.json", near + "," + far);
  hash_of({one, "--seconds 2 --save half.save"});
  EXPECT_EQ(hash_of({other, "--seconds 20 --resume half.save"}), hash_of({one, "--seconds 20"}));

  // Release 1.0 numbered the profiles in the order of their keys.
  Scene old = must(read_scene(one));
  std::swap(old.profiles[0], old.profiles[1]);
  std::swap(old.groups[0].profile, old.groups[1].profile);
  ASSERT_OK(must(Simulation::create(old)).save(path("old.save")));
  Simulation resumed = must(Simulation::create(must(read_scene(one))));
  ASSERT_OK(resumed.resume(path("old.save")));
  const Senses& senses = resumed.world().senses();
  EXPECT_EQ(must(senses.profile(senses.profile_of(resumed.group(0)[0]))).sight_range, 2);
  EXPECT_EQ(must(senses.profile(senses.profile_of(resumed.group(1)[0]))).sight_range, 30);
}

TEST_F(Command, WritesThroughASymbolicLinkAndKeepsTheOldFileIfThatFails) {
  namespace fs = std::filesystem;
  for (const std::string option : {"--tracks", "--events", "--report", "--save", "--picture", "--trace"}) {
    fs::create_symlink("target", path("link"));
    const std::string command =
        "cd '" + path("") + "' && '" THRONG_COMMAND "' run '" + sample_scene("head-on") + "' ";
    const auto run_after = [&](std::string before) {
      return std::system(before.append(command).append(option).append(" link >/dev/null 2>&1").c_str());
    };
    EXPECT_EQ(run_after(""), 0) << option;
    EXPECT_NE(read("target"), "") << option;
    write("target", "old");
    EXPECT_NE(run_after("trap '' XFSZ; ulimit -f 0; "), 0) << option;
    EXPECT_EQ(read("target"), "old") << option;
    EXPECT_TRUE(fs::is_symlink(path("link"))) << option;
    EXPECT_FALSE(fs::exists(path("target.partial"))) << option;
    fs::remove(path("link"));
    fs::remove(path("target"));
  }
}

TEST_F(Command, ResumesOnlyItsOwnSceneAndOnlyForwards) {
  ASSERT_EQ(throng({"run --seconds 2 --save two.save", sample_scene("head-on")}).exit, 0);
  expect_refusal({"run --resume two.save", sample_scene("door")}, "two.save: it has 2 agents");
  expect_refusal({"run --resume two.save --seconds 1", sample_scene("head-on")}, "raise --seconds");
}

TEST_F(Command, ABakedLevelRunsAsItsSourceDoes) {
  write("square.OBJ", kSquare);
  const Run bake = throng({"bake square.OBJ -o square.navmesh"});
  ASSERT_EQ(bake.exit, 0) << bake.error;
  EXPECT_EQ(hash_of({"square.navmesh --agents 30 --seconds 3"}),
            hash_of({"square.OBJ --agents 30 --seconds 3"}));
  EXPECT_NE(hash_of({"square.navmesh --seconds 1"}), hash_of({"square.navmesh --seconds 1 --seed 2"}));
  expect_refusal({"bake square.OBJ -o square.OBJ"}, "must end in .navmesh");
}

TEST_F(Command, BakeWritesChunksThatMakeUpTheLevel) {
  ASSERT_OK(must(NavMesh::bake({.vertices = {{0, 0, 0}, {0, 0, 30}, {30, 0, 0}}, .indices = {0, 1, 2}},
                               {.tile_size = 8}))
                .save(path("whole.navmesh").c_str()));
  const Run bake = throng({"bake whole.navmesh -o square.navmesh --chunks 2"});
  EXPECT_TRUE(has(bake.out, "2 by 2 chunks")) << bake.error;
  World world = must(create_world({}, {.meshes = {must(NavMesh::load(path("square.navmesh").c_str()))}}));
  EXPECT_TRUE(navigation(world)->polygons().empty());
  for (const std::string place : {"0_0", "0_1", "1_0", "1_1"})
    EXPECT_OK(
        navigation(world)->add_chunk(must(NavChunk::load(path("square." + place + ".navchunk").c_str()))));
  EXPECT_EQ(navigation(world)->polygons().size(),
            must(NavMesh::load(path("whole.navmesh").c_str())).polygon_count());
}

TEST_F(Command, BakeSaysWhatIsConnectedAndWhyNot) {
  write("rooms.map", kRooms);
  const Run bake = throng({"bake rooms.map -o rooms.navmesh"});
  EXPECT_TRUE(has(split(bake.out, '\n').at(0), "rooms.navmesh: "));
  EXPECT_TRUE(has(bake.out, "\n2 connected parts\n  part 1: "));
  EXPECT_EQ(bake.error, "");
  EXPECT_EQ(split(throng({"bake rooms.map -o rooms.navmesh --parts 0"}).out, '\n').size(), 1U);
  EXPECT_TRUE(has(throng({"bake rooms.navmesh -o copy.navmesh --parts 1"}).out, "and 1 smaller part of"));

  write("door.map", "height 3\nwidth 7\nmap\n...@...\n.......\n...@...\n");
  const Run wide = throng({"bake door.map -o door.navmesh --radius 0.6 --parts 1"});
  ASSERT_TRUE(has(wide.out, "to part 2 at 3."));
  ASSERT_TRUE(has(wide.out, ": too narrow (1.0"));
  const std::string advice = split(wide.out.substr(wide.out.find("--radius")), '\n').at(0);
  EXPECT_TRUE(has(throng({"path door.map --from 1.5,0,1.5 --to 5.5,0,1.5", advice}).out, "0,complete"));
  expect_refusal({"bake rooms.map -o rooms.navmesh --picture rooms.map"}, "also an input");
}

TEST_F(Command, BakeWarnsOfTheWinding) {
  write("turned.obj", std::string(kSquare) + "v 30 0 0\nv 30 0 5\nv 35 0 5\nv 35 0 0\nf 8 7 6 5\n");
  EXPECT_EQ(throng({"bake turned.obj -o turned.navmesh"}).error, "");
  const Run bake = throng({"bake turned.obj -o turned.navmesh --winding clockwise"});
  EXPECT_EQ(bake.exit, 0);
  EXPECT_TRUE(has(bake.error, "--winding counter-clockwise"));
}

TEST_F(Command, BakeDrawsAFloorThatAnotherHides) {
  write("two.obj", std::string(kSquare) + "v -1 3 -1\nv -1 3 21\nv 21 3 21\nv 21 3 -1\nf 5 6 7 8\n");
  ASSERT_EQ(throng({"bake two.obj -o two.navmesh --picture two.png"}).exit, 0);
  int width = 0, height = 0;
  stbi_uc* pixels = stbi_load(path("two.png").c_str(), &width, &height, nullptr, 3);
  ASSERT_NE(pixels, nullptr);
  std::map<int, int> counts;
  for (const stbi_uc* pixel = pixels; pixel != pixels + std::ptrdiff_t{3} * width * height; pixel += 3) {
    const bool is_pale = pixel[0] + pixel[1] + pixel[2] > 450 && pixel[2] < 255;
    if (is_pale) ++counts[pixel[0] << 16 | pixel[1] << 8 | pixel[2]];
  }
  stbi_image_free(pixels);
  EXPECT_EQ(std::ranges::count_if(counts, [&](auto count) { return count.second > width * height / 10; }), 2);
}

TEST_F(Command, CheckAcceptsAWalkOverCracksBetweenPlanks) {
  std::string planks;
  for (int plank = 0; plank < 40; ++plank) {
    const double low = 0.25 * plank, high = low + 0.19;
    planks += formatted("v %g 0 0\nv %g 0 2\nv %g 0 2\nv %g 0 0\nf -4 -3 -2 -1\n", low, low, high, high);
  }
  write("planks.obj", planks);
  const Run check =
      throng({"check --seconds 9", scene_with("", R"("level": "planks.obj", "expect": {"arrived_by": 8},)")});
  EXPECT_EQ(check.exit, 0) << check.out << check.error;
}

TEST_F(Command, RunsOnRealLevels) {
  if (test::outside_data("levels").empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  expect_roaming("levels/dungeon.obj", 200);
  expect_roaming("levels/nav_test.obj", 200);
  expect_roaming("grids/Berlin_0_256.map", 5000);
}

TEST_F(Command, RunsOrRefusesByNameEveryOutsideLevel) {
  if (test::outside_data("levels").empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  const std::map<std::string, std::string> refusals = {{"threepf_tower-big.glb", "EXT_meshopt_compression"},
                                                       {"dungeon_all_tiles_tilecache.bin", "TSET"}};
  for (const std::string folder : {"levels/", "navmeshes/"}) {
    for (const auto& entry : std::filesystem::directory_iterator(test::outside_data(folder))) {
      const std::string name = entry.path().filename().string();
      if (refusals.contains(name) && throng({"run --seconds 0", entry.path().string()}).exit != 0) {
        expect_refusal({"run", entry.path().string()}, refusals.at(name));
      } else {
        if (name != "threepf_tower-big.glb") expect_roaming(folder + name, 30);  // That one is 6 m wide.
        const Run check = throng({"check --seconds 4", entry.path().string()});
        EXPECT_EQ(check.exit, 0) << check.out;
      }
    }
  }
}

TEST_F(Command, RefusesMissingEmptyAndMalformedFiles) {
  for (const std::string name :
       {"level.obj", "level.map", "level.glb", "level.navmesh", "level.bin", "other.json"}) {
    expect_refusal({"run " + name}, name + ": cannot read");
    for (const char* content : {"", "v 0 0\nf 1 2 9\n{"}) expect_refusal({"run", write(name, content)}, name);
  }
  expect_refusal({"run", write("level.fbx", kSquare)}, "level.fbx");
  expect_refusal({"run", scene_with("", R"("level": "gone.obj",)")}, "gone.obj: cannot read");

  const std::string scene = scene_with(R"("behavior": "tree.xml")");
  expect_refusal({"run", scene}, "tree.xml: cannot read");
  write("tree.xml", "");
  expect_refusal({"run", scene}, "tree.xml");
  write("tree.xml", "<root BTCPP_format=\"4\">\n<BehaviorTree ID=\"T\">\n<Sequense/></BehaviorTree></root>");
  expect_refusal({"run", scene}, "tree.xml:3");
}

TEST_F(Command, RefusesBadOptionsBeforeAnyWork) {
  const std::string scene = scene_with("");
  expect_refusal({"run --threads 0", scene}, "--threads must be a whole number from 1 to 64");
  expect_refusal({"run --seconds nan", scene}, "--seconds must be a number");
  expect_refusal({"run --isa avx", scene}, "--isa must be one of");
  expect_refusal({"run --isa", is_supported(Isa::neon) ? "avx2" : "neon", scene},
                 "does not run on this machine");
  expect_refusal({"run --agents 5", scene}, "--agents is for levels");
  expect_refusal({"run --nonsense", scene}, "--nonsense");
  expect_refusal({"run"}, "SCENE is required");
  EXPECT_EQ(throng({"run --help"}).exit, 0);

  write("old.csv", "kept");
  expect_refusal({"run --tracks old.csv --picture no/such.png", scene}, "no/such.png: cannot write");
  expect_refusal({"run --tracks old.csv --events ./old.csv", scene}, "another output");
  expect_refusal({"run --report scene.json", scene}, "also an input");
  expect_refusal({"run --tracks old.csv --resume none", scene}, "none: cannot read");
  EXPECT_EQ(read("old.csv"), "kept");
}

TEST_F(Command, FindsPaths) {
  write("rooms.map", kRooms);
  write("rooms.scen",
        "version 1\r\n0\trooms.map\t11\t5\t1\t4\t5\t4\t4\r\n0 a b.map 11 5 1 1 5 1 6.8\r\n0 m 11 5 1 1 9 1 "
        "0\r\n");
  const std::vector<std::string> rows =
      split(throng({"path rooms.map --radius 0.25 --cell 0.25 --queries rooms.scen"}).out, '\n');
  ASSERT_EQ(rows.size(), 4U);
  EXPECT_EQ(rows[0], "query,status,length");
  EXPECT_EQ(rows[1], "0,complete,4.0000");
  EXPECT_NEAR(std::stod(split(rows[2], ',')[2]), 5.8, 0.4);
  EXPECT_EQ(rows[3], "2,unreachable,0.0000");
  EXPECT_TRUE(has(throng({"path rooms.map --from 1,0,1 --to 9,0,1 --nearest"}).out, "0,partial,"));
  expect_refusal({"path rooms.map --from -50,0,1 --to 1,0,1"}, "--from");
  expect_refusal({"path rooms.map --from 1,0 --to 1,0,1"}, "--from must be X,Y,Z");
  expect_refusal({"path rooms.map"}, "either --queries");
  expect_refusal({"path rooms.map --queries", write("bad.scen", "version 1\n0 m 11 5 1 x 5 1 4\n")},
                 "bad.scen:2: the start y");
  expect_refusal(
      {"path rooms.map --queries", write("other.scen", "0 m 11 5 1 1 5 1 4\n0 m 5 11 1 1 2 1 1\n")},
      "other.scen:2: the query is for a map of 5 by 11 cells, but rooms.map is 11 by 5");
}

TEST_F(Command, TakesATreesLeavesFromItsOwnModels) {
  const auto tree = [&](const std::string& leaf) {
    write("door.xml", R"(<root BTCPP_format="4"><BehaviorTree ID="T"><Sequence>)" + leaf +
                          R"(</Sequence></BehaviorTree><TreeNodesModel>
        <Action ID="Open"><input_port name="force" type="float"/></Action>
        <Action ID="Odd"><input_port name="a" type="float" default="soon"/></Action></TreeNodesModel></root>)");
  };
  tree(R"(<Open force="2"/>)");
  const Run compiled = throng({"compile door.xml -o door.bin"});
  EXPECT_EQ(compiled.exit, 0) << compiled.error;
  EXPECT_EQ(throng({"compile door.bin --list"}).exit, 0);
  EXPECT_TRUE(has(throng({"tick door.xml --ticks 1 --leaf Open=S"}).out, "1,root,success"));
  tree(R"(<Open forse="2"/>)");
  expect_refusal({"compile door.xml"}, "forse");
  EXPECT_EQ(throng({"compile door.xml --stub-unknown"}).exit, 0);
  tree("<Odd/>");
  expect_refusal({"compile door.xml"}, "door.xml: leaf Odd");
}

TEST_F(Command, AModelWithOtherPortsHidesABuiltInLeafAndNoOutputReplacesAnInput) {
  const std::string models = R"(<root BTCPP_format="4"><TreeNodesModel>
      <Action ID="Patrol"><input_port name="route"/></Action></TreeNodesModel></root>)";
  write("models.xml", models);
  write("part.xml",
        R"(<root BTCPP_format="4"><BehaviorTree ID="P"><Patrol route="a"/></BehaviorTree></root>)");
  write("tree.xml", R"(<root BTCPP_format="4" main_tree_to_execute="T"><include path="part.xml"/>
      <BehaviorTree ID="T"><SubTree ID="P"/></BehaviorTree></root>)");
  expect_refusal({"compile tree.xml"}, "route");
  const std::string compile = "compile tree.xml --models models.xml";
  EXPECT_EQ(throng({compile}).exit, 0);
  for (const char* outputs : {"-o tree.xml", "-o models.xml", "--dot part.xml", "-o out --dot out"})
    expect_refusal({compile, outputs}, "also an input or another output");
  EXPECT_EQ(read("models.xml"), models);
}

TEST_F(Command, CheckSaysWhatItCannotMeasure) {
  write("idle.json", R"({"seconds": 1, "profiles": {"p": {}}, "groups": [{"profile": "p", "count": 2}],
      "expect": {"arrived_by": 1}, "rules": {"name": "happenings", "list": [{"at": 0.99, "order": {}}]}})");
  const Run run = throng({"check idle.json"});
  EXPECT_TRUE(has(run.error, "expect.arrived_by measures nothing"));
  EXPECT_TRUE(has(run.error, "ends before the happening at 0.99 s"));
  EXPECT_EQ(throng({"check", scene_with("", R"("expect": {"arrived_by": 7},)")}).error, "");
}

TEST_F(Command, WandersOnlyWhereItCanReach) {
  write("rooms.map", kRooms);
  for (const char* method : {"circle", "anywhere", "random-path", "within-cost", "breadth-first"}) {
    const Run run = throng({"wander rooms.map --from 5.5,0,1.5 --range 4 --count 50 --method", method});
    const std::vector<std::string> rows = split(run.out, '\n');
    ASSERT_EQ(rows.size(), 51U) << method << run.error;
    EXPECT_EQ(rows[0], "x,y,z");
    for (std::size_t row = 1; row < rows.size(); ++row) EXPECT_LT(std::stod(rows[row]), 7) << method;
  }
}

TEST_F(Command, CheckNamesWhatFailedTheAgentAndTheTick) {
  EXPECT_EQ(throng({"check", scene_with("", R"("expect": {"arrived_by": 7},)")}).exit, 0);
  const Run late = throng({"check", scene_with("", R"("seed": 5, "expect": {"arrived_by": 2},)")});
  EXPECT_EQ(late.exit, 1);
  EXPECT_TRUE(has(late.out, "arrived_by: agent 0, tick 16"));
  EXPECT_TRUE(has(late.out, "seed 5"));
  const Run stuck =
      throng({"check", scene_with(R"("speed": 0.01)", R"("monitors": {"stuck": {"seconds": 5}},)")});
  EXPECT_EQ(stuck.exit, 1);
  EXPECT_TRUE(has(stuck.out, "stuck: agent 0, tick 15"));
}

TEST_F(Command, CheckPassesOnEverySampleScene) {
  int checked = 0;
  for (const auto& entry : std::filesystem::directory_iterator(test::source_path("samples/scenes"))) {
    const std::string name = entry.path().filename().string();
    // The largest scenes repeat the smaller ones, and a search's settings are not a scene.
    if (!name.ends_with(".json") || name.ends_with("100k.json") || name.ends_with("1m.json") ||
        name.ends_with("-evolve.json"))
      continue;
    const Run run =
        throng({"check", entry.path().string(), name.ends_with("10k.json") ? "--seconds 4" : " "});
    EXPECT_EQ(run.exit, 0) << run.out << run.error;
    ++checked;
  }
  EXPECT_GE(checked, 12);
}

}  // namespace
}  // namespace throng::samples
