// Reading and writing XML, subtrees, refusals and listings.
#include <filesystem>
#include <fstream>

#include "tests/kernel/behavior/trees.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;

class Files : public ::testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder_); }
  std::string write(const std::string& name, const std::string& text) {
    const fs::path path = folder_ / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << text;
    return path.string();
  }

 private:
  fs::path folder_ =
      fs::path(::testing::TempDir()) /
      (std::string("throng-trees-") + ::testing::UnitTest::GetInstance()->current_test_info()->name());
};

std::string including(const std::string& path, const std::string& more = "") {
  return "<root BTCPP_format=\"4\">\n<include path=\"" + path + "\"/>" + more + "</root>";
}

TEST(Subtrees, HaveTheirOwnBlackboardAndRemapPorts) {
  Rehearsal rehearsal = rehearse_file(tree_file(
      R"(<Sequence><Script code="a := 1; same := 10; own := 7"/>
           <SubTree ID="Add" to="{a}" same="{=}" amount="2" _post="own += 1"/>
           <SubTree ID="Add" to="{a}" same="{=}" amount="30"/></Sequence>)",
      subtree("Add", R"(<Script code="to += amount; same += 1; own += 5; @top += 1; amount += 100"/>)")));
  EXPECT_EQ(play(rehearsal, 1), "S");
  const std::pair<const char*, float> values[] = {
      {"a", 33}, {"same", 12}, {"own", 8}, {"top", 2}, {"Add/own", 5}, {"Add#2/own", 5}, {"Add/amount", 102}};
  for (const auto& [name, value] : values) EXPECT_EQ(number(rehearsal, name), value) << name;
}

TEST(Subtrees, AutoremapLeavesOutLiteralsAndUnderscores) {
  Rehearsal rehearsal = rehearse_file(
      tree_file(R"(<SubTree ID="Outer" _autoremap="true" given="4" _post="given := 9"/>)",
                subtree("Outer", R"(<SubTree ID="Inner" _autoremap="1" _post="_secret := 1"/>)") +
                    subtree("Inner", R"(<Script code="made := given + _secret"/>)")));
  EXPECT_EQ(play(rehearsal, 2), "S|S");
  EXPECT_EQ(number(rehearsal, "made"), 4);
  EXPECT_EQ(number(rehearsal, "Outer/_secret"), 1);
}

TEST(Subtrees, ModelsGiveDefaultsAndLiteralsTakeTheirPortsType) {
  const std::string rest = subtree("Nap", R"(<Sleep msec="{time}" _post="@said := word"/>)") +
                           R"(<TreeNodesModel><SubTree ID="Nap"><input_port name="time" default="60"/>
                              <input_port name="word"/></SubTree></TreeNodesModel>)";
  Rehearsal rehearsal = rehearse_file(tree_file(R"(<SubTree ID="Nap" word="hi"/>)", rest));
  EXPECT_EQ(play(rehearsal, 3), "R|R|S");
  EXPECT_EQ(entry(rehearsal, "said"), Value("hi"));
  EXPECT_TRUE(fails(compile_xml(tree_file(R"(<SubTree ID="Nap"/>)", rest)), StatusCode::bad_data,
                    "needs port \"word\""));
  EXPECT_OK(compile_xml(tree_file(R"(<SubTree ID="Nap" _autoremap="true"/>)", rest)));
}

TEST(Version3, IsConverted) {
  const auto file = [](const char* format, const std::string& body) {
    return must(parse_trees(std::string("<root ") + format + ">" + subtree("Main", body) + "</root>"))
        .trees[0]
        .root;
  };
  EXPECT_EQ(
      file("", R"(<SequenceStar><SubTree ID="T" a="b" n="5"/><SubTree ID="T" __shared_blackboard="true"/>
      <SubTreePlus ID="T" a="b" c="{d}" __autoremap="1"/><SetBlackboard output_key="{k}" value="v"/>
      <Parallel success_threshold="1" failure_threshold="2"><Action ID="Go"/></Parallel></SequenceStar>)"),
      file("BTCPP_format='4'",
           R"(<SequenceWithMemory><SubTree ID="T" a="{b}" n="5"/><SubTree ID="T" _autoremap="true"/>
      <SubTree ID="T" a="b" c="{d}" _autoremap="1"/><SetBlackboard output_key="k" value="v"/>
      <Parallel success_count="1" failure_count="2"><Go/></Parallel></SequenceWithMemory>)"));
  const std::string newer = R"(<SubTree ID="T" a="b" _skipIf="x"/>)";
  EXPECT_EQ(file("", newer), file("BTCPP_format='4'", newer));
}

TEST(Xml, IsReadAsPeopleSaveIt) {
  const std::string text =
      "<?xml version=\"1.0\"?>\r\n<!-- " + std::string(80, '\xE9') + " -->\r\n" +
      tree_file("\r\n<ScriptCondition name='caf\xE9' code=\"a < 1 && b &lt; 2 & 3\" _uid=\"4\"/>");
  std::string utf8;
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : text) {
    utf8 += letter == '\xE9' ? "\xC3\xA9" : std::string(1, letter);
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  const std::string latin1 = R"(<?xml version="1.0" encoding="ISO-8859-1")" + text.substr(text.find("?>"));
  for (const std::string& saved : {utf8, "\xEF\xBB\xBF" + utf8, latin1, little, big, little.substr(2)}) {
    const Behavior behavior = must(compile_xml(saved));
    EXPECT_EQ(behavior.node(0).name, "caf\xC3\xA9");
    EXPECT_EQ(behavior.node(0).line, 4U);
    EXPECT_EQ(behavior.hash(),
              must(compile_tree(R"(<ScriptCondition code="a &lt; 1 &amp;&amp; b &lt; 2 &amp; 3"/>)")).hash());
  }
}

TEST(Xml, IsWrittenSoThatItReadsBack) {
  TreeDocument document{
      {{"A \"tree\"",
        {"Sequence", {{"name", "<&>\"'\n"}}, {{"Odd type"}, {"SubTree", {{"ID", "B"}, {"k", "text"}}}}}},
       {"B", {"Script", {{"code", "a := b < 1 && c"}}}}},
      "A \"tree\""};
  const TreeDocument again = must(parse_trees(to_xml(document)));
  EXPECT_EQ(again.main_tree, document.main_tree);
  ASSERT_EQ(again.trees.size(), 2U);
  for (const std::size_t index : {0, 1}) EXPECT_EQ(again.trees[index].root, document.trees[index].root);
}

TEST(Xml, MistakesAreNamedWithTheirLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"<Sequense><AlwaysSuccess/></Sequense>", R"(unknown node "Sequense"; did you mean "Sequence"?)"},
      {"<Sequence/>", "Sequence takes 1 or more children, not 0"},
      {"<Inverter><Stop/><Stop/></Inverter>", "Inverter takes 1 child, not 2"},
      {"<IfThenElse><Stop/></IfThenElse>", "IfThenElse takes 2 or 3 children"},
      {"<Switch2><Stop/><Stop/></Switch2>", "Switch2 takes 3 children"},
      {"<Stop><Stop/></Stop>", "Stop takes no children"},
      {"<Sleep/>", "Sleep needs port \"msec\""},
      {"<Sleep mesc='1'/>", R"(Sleep has no port "mesc"; did you mean "msec"?)"},
      {"<Sleep msec='1,5'/>", R"(port "msec" is "1,5", which is not of type int)"},
      {"<Sleep msec='-1'/>", R"(port "msec" is "-1", but must be 0 or more)"},
      {"<Sleep msec='1' msec='2'/>", "attribute \"msec\" is given twice"},
      {"<Parallel success_count='2'><Stop/></Parallel>",
       R"(port "success_count" is "2", but must be at most)"},
      {"<Chance probability='{p}'><Sleep msec='{p}'/></Chance>", "type conflict: port \"msec\""},
      {"<RandomChoice weights='1'><Stop/><Stop/></RandomChoice>",
       "RandomChoice has 2 children but 1 weights"},
      {"<Precondition if='1' else='IDLE'><Stop/></Precondition>", "else must be"},
      {"<SubTree ID='Main'/>", "recursive subtree"},
      {"<SubTree ID='Nowhere'/>", "there is no tree \"Nowhere\""},
      {"<Sequence><SubTree ID='T' name='x'/><SubTree ID='T' name='x'/></Sequence>", "two subtrees"},
      {"<Action/>", "<Action> needs an ID"},
      {"<Sequence>", "malformed XML"}};
  for (const auto& [body, words] : cases) {
    EXPECT_TRUE(fails(compile_xml(tree_file(std::string("\n\n") + body, subtree("T", "<Stop/>"))),
                      StatusCode::bad_data, std::string("tree:3: ") + words))
        << body;
  }
  const std::string one = subtree("A", "<Stop/>");
  const std::pair<std::string, const char*> files[] = {
      {" \n", "empty"},
      {"<tree/>", "<root>"},
      {"<root/>", "no <BehaviorTree>"},
      {tree_file(""), "must have one child"},
      {"<root>" + one + one + "</root>", "already defined"},
      {"<root>" + one + subtree("B", "<Stop/>") + "</root>", "main_tree_to_execute"}};
  for (const auto& [xml, words] : files)
    EXPECT_TRUE(fails(compile_xml(xml), StatusCode::bad_data, words)) << xml;
}

TEST(Xml, UnsupportedNodesAreRefusedByNameEvenWhenStubbing) {
  for (const std::string type :
       {"TryCatch", "UnsetBlackboard", "LoopInt", "LoopBool", "LoopDouble", "LoopString", "SkipUnlessUpdated",
        "WaitValueUpdate", "WasEntryUpdated", "BlackboardCheckInt"}) {
    EXPECT_TRUE(fails(compile_xml(tree_file("\n<" + type + "/>"), {}, {.stub_unknown = true}),
                      StatusCode::unsupported, "tree:2: " + type + " is not supported"));
  }
}

TEST_F(Files, IncludesAreRelativeToTheirFileAndReadOnce) {
  write("parts/leaf.xml", "<root>\n" + subtree("Leaf", "\n<Stop/>") + "</root>");
  write("parts/middle.xml", including("leaf.xml"));
  const std::string more = R"(<include path="parts/middle.xml"/><include path="parts\leaf.xml"/>)";
  const Behavior behavior =
      must(load_behavior(write("MAIN.XML", tree_file(R"(<SubTree ID="Leaf"/>)", more))));
  EXPECT_TRUE(behavior.node(1).file.ends_with("leaf.xml"));
  EXPECT_EQ(behavior.node(1).line, 3U);
  EXPECT_TRUE(fails(load_trees(write("lost.xml", including("nowhere.xml"))), StatusCode::io, "lost.xml:2: "));
}

TEST_F(Files, RunawayFilesAreRefusedWithTheirPlace) {
  write("b.xml", including("a.xml"));
  EXPECT_TRUE(fails(load_behavior(write("a.xml", including("b.xml"))), StatusCode::bad_data,
                    "b.xml:2: include cycle"));

  std::string opening;
  std::string closing;
  std::string chain;
  std::string doubling;
  const auto use = [](int index) { return "<SubTree ID=\"T" + std::to_string(index) + "\"/>"; };
  for (int index = 0; index < 10000; ++index) {
    opening += "<Inverter>\n";
    closing += "</Inverter>";
    chain += subtree("T" + std::to_string(index), use(index + 1)) + '\n';
    if (index <= 30)
      doubling +=
          subtree("T" + std::to_string(index),
                  index < 30 ? "<Sequence>" + use(index + 1) + use(index + 1) + "</Sequence>" : "<Stop/>");
    if (index < 40) write(std::to_string(index) + ".xml", including(std::to_string(index + 1) + ".xml"));
  }
  EXPECT_TRUE(fails(compile_tree(opening + "<Stop/>" + closing), StatusCode::capacity,
                    "tree:257: nodes are nested too deeply"));
  EXPECT_TRUE(fails(compile_xml(tree_file(use(0), chain)), StatusCode::capacity,
                    "tree:256: nodes and subtrees are nested"));
  EXPECT_TRUE(
      fails(compile_xml(tree_file(use(0), doubling)), StatusCode::capacity, "tree:1: too many nodes"));
  EXPECT_TRUE(fails(load_trees(write("top.xml", including("0.xml"))), StatusCode::capacity,
                    "30.xml:2: too many includes"));
}

TEST(Xml, TheDeepestTreeRuns) {
  std::string body = "<A/>";
  for (std::uint32_t depth = 1; depth < kMaxNesting; ++depth)
    body.insert(0, "<Sequence>").append("</Sequence>");
  Rehearsal rehearsal = rehearse(body, "A=RS");
  EXPECT_EQ(play(rehearsal, 2), "Ar R|As S");
}

TEST(Xml, TreesFromElsewhereCompileWithStubs) {
  const std::string folder = outside_data("trees");
  if (folder.empty()) GTEST_SKIP() << "THRONG_TEST_DATA is not set";
  int count = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    EXPECT_TRUE(fails(load_behavior(file.path().string()), StatusCode::bad_data, "unknown node"));
    const Behavior behavior = must(load_behavior(file.path().string(), {}, {.stub_unknown = true}));
    const std::string rewritten = to_xml(must(load_trees(file.path().string())));
    EXPECT_EQ(must(compile_xml(rewritten, {}, {.stub_unknown = true})).hash(), behavior.hash()) << file;
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Catalog, ExportsModelsThatDescribeItsLeaves) {
  static constexpr PortDef kPorts[] = {{"at", ValueType::agent, nullptr, "Whom <to> hit"},
                                       {"power", ValueType::real, "1.5"},
                                       {"hits", ValueType::integer, nullptr, "", PortDirection::out}};
  NodeCatalog catalog;
  ASSERT_OK(catalog.add(LeafDef{.name = "Shoot", .ports = kPorts}));
  EXPECT_TRUE(fails(catalog.add(LeafDef{.name = "Sequence"}), StatusCode::invalid_argument, "already"));
  EXPECT_TRUE(fails(catalog.add(LeafDef{.name = "Two words"}), StatusCode::invalid_argument, "name"));
  EXPECT_TRUE(fails(compile_tree(R"(<Shoot at="{foe}" hits="n"/>)", catalog), StatusCode::bad_data,
                    "needs an entry: {n}"));

  NodeCatalog tool;
  std::string ids;
  const TreeDocument palette = must(parse_trees(catalog.to_xml()));
  for (const NodeModel& model : palette.models) {
    ids += ' ' + model.id + ' ';
    if (model.id != "Shoot") continue;
    ASSERT_OK(tool.add(model));
  }
  for (const char* id : {" StateMachine ", " Cooldown ", " EmitEvent "})
    EXPECT_NE(ids.find(id), std::string::npos);
  EXPECT_EQ(ids.find(" Sequence "), std::string::npos);
  const std::string body = R"(<Shoot at="{foe}" hits="{=}"/>)";
  EXPECT_EQ(must(compile_tree(body, tool)).hash(), must(compile_tree(body, catalog)).hash());
}

TEST(Listings, ShowNodesScriptsAndLines) {
  const Behavior behavior = must(compile_tree(R"(<Sequence name='say "hi" \' _skipIf="mode == 'off'">
    <Sleep msec="{rest}"/><Script code="x := -(a + 1) * 2; y := x > 1 ? 2 : 3.5"/></Sequence>)"));
  const std::string listing = disassemble(behavior);
  for (const char* part : {"entry rest: int", "sequence _skipIf: mode == 'off'", "sleep {rest}",
                           "# Sleep, tree:2", "x := -(a + 1) * 2; y := (x > 1) ? 2 : 3.5"}) {
    EXPECT_NE(listing.find(part), std::string::npos) << part << " is not in\n" << listing;
  }
  const std::string dot = to_dot(behavior);
  EXPECT_NE(dot.find(R"(Sequence \"say \"hi\" \\\"\n)"), std::string::npos) << dot;
  EXPECT_NE(dot.find("n0 -> n2;"), std::string::npos);
}

}  // namespace
}  // namespace throng::test
