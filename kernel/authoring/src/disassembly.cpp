// Bytecode as text for people: a disassembly and a graph.
#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "bytecode/literals.hpp"
#include "bytecode/program.hpp"
#include "text.hpp"
#include "throng/compile.hpp"

namespace throng {
namespace {

constexpr const char* kRelationMarks[] = {" == ", " != ", " < ", " <= ", " > ", " >= "};
constexpr const char* kTermMarks[] = {"",    "",    " := ", "; ",  " : ", "",    " && ", " || ", "!",
                                      " + ", " - ", " * ",  " / ", "-",   " & ", " | ",  " ^ ",  "~"};
constexpr const char* kFunctionNames[] = {"abs", "min", "max", "length", "vector"};

std::string number_text(double number) {
  char digits[32];
  char* end = is_integer(number) ? std::to_chars(digits, std::end(digits), to_integer(number)).ptr
                                 : std::to_chars(digits, std::end(digits), static_cast<float>(number)).ptr;
  return {digits, end};
}

std::string padded(std::string text, std::size_t width, bool on_the_left = false) {
  return text.insert(on_the_left ? 0 : text.size(), width - std::min(width, text.size()), ' ');
}

/// Text from files must not start a line of its own, or drive a terminal.
std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' '; }, ' ');
  return shown;
}

class Disassembler {
 public:
  explicit Disassembler(const Behavior& behavior) : program_(BehaviorAccess::program(behavior)) {
    for (const std::string& text : program_.texts) texts_.emplace(Name(text).hash, text);
  }

  /// The node's ports, script and hooks, each as one line.
  std::vector<std::string> details(Node node) const {
    const Instruction& instruction = program_.code[node];
    std::vector<std::string> lines;
    const std::span<const Operand> operands = program_.operands_of(node);
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (std::string text = operand(node, index); !text.empty()) lines.push_back(std::move(text));
    }
    if (instruction.script != kNoScript) lines.push_back(term(instruction.script, true));
    for (std::size_t hook = 0; hook < kHookCount && instruction.hooks != 0; ++hook) {
      const TermIndex script = program_.hooks[instruction.hooks - 1][hook];
      if (script != kNoScript) lines.push_back(kHookNames[hook] + (": " + term(script, true)));
    }
    return lines;
  }

  std::string value(const Value& known) const {
    if (known.type() == ValueType::boolean) return known.as<bool>() ? "true" : "false";
    if (known.type() == ValueType::agent) return "none";
    if (known.type() == ValueType::name) return name(known.as<Name>().hash);
    if (known.type() != ValueType::vector) return number_text(number_in(known));
    const auto point = known.as<Vec3>();
    return number_text(point.x) + ';' + number_text(point.y) + ';' + number_text(point.z);
  }

 private:
  std::string name(std::uint32_t hash) const {
    const auto found = texts_.find(hash);
    return '\'' +
           (found != texts_.end() ? std::string(found->second)
            : hash == 0           ? ""
                                  : '#' + std::to_string(hash)) +
           '\'';
  }

  std::string operand(Node node, std::size_t index) const {
    const Instruction& instruction = program_.code[node];
    const Operand& given = program_.operands_of(node)[index];
    if (!given.given) return {};
    std::string text = given.entry != kNoEntry  ? '{' + program_.entries[given.entry].name + '}'
                       : given.point_count != 0 ? std::to_string(given.point_count) + " points"
                                                : value(given.literal);
    switch (instruction.op) {
      case Op::leaf:
        return program_.leaves[instruction.link].ports[index].name + '=' + text;
      case Op::precondition:
        return std::string("else ") + name_of(static_cast<Outcome>(given.literal.as<std::int32_t>()));
      case Op::state:
        if (index == state_least_time) return "min_msec=" + text;
        return index == state_name || text == "false" ? "" : "terminal";
      case Op::transition:
        if (index == transition_event) return "on " + text;
        if (index == transition_urgent) return text == "false" ? "" : "urgent";
        return text == "1" ? "after success" : text == "2" ? "after failure" : "after any";
      default:
        return text;
    }
  }

  bool is_name(const Term& at) const {
    return (at.op == TermOp::load || at.op == TermOp::store) &&
           program_.entries[at.entry].type == ValueType::name;
  }

  std::string call(TermIndex index) const {
    const Term& at = program_.terms[index];
    std::string text = at.op == TermOp::vector ? program_.entries[at.entry].name + " := " : "";
    text += kFunctionNames[static_cast<std::size_t>(at.op) - static_cast<std::size_t>(TermOp::absolute)];
    for (const TermIndex child : Children(program_.terms.data(), index))
      text += (child == index + 1 ? "(" : ", ") + term(child, true);
    return text + ')';
  }

  std::string term(TermIndex index, bool bare, bool among_names = false) const {
    const Term* terms = program_.terms.data();
    const Term& at = terms[index];
    if (at.op == TermOp::constant) {
      const bool could_be_hash = at.constant >= 0 && at.constant <= 0xFFFFFFFF;
      return among_names && could_be_hash ? name(static_cast<std::uint32_t>(at.constant))
                                          : number_text(at.constant);
    }
    if (at.op >= TermOp::absolute) return call(index);
    const char* mark = kTermMarks[static_cast<std::size_t>(at.op)];
    std::string text;
    if (at.op == TermOp::load || at.op == TermOp::store) {
      const ProgramEntry& entry = program_.entries[at.entry];
      text = entry.type == ValueType::vector ? entry.name + '.' + "xyz"[at.component] : entry.name;
      if (at.op == TermOp::load) return text;
    }
    among_names = at.op == TermOp::choose
                      ? among_names
                      : is_name(at) || (at.op == TermOp::compare && is_name(terms[index + 1]));
    const std::uint32_t count = Children(terms, index).count();
    std::uint32_t place = 0;
    for (const TermIndex child : Children(terms, index)) {
      if (at.op == TermOp::compare && place > 0)
        text += kRelationMarks[static_cast<std::size_t>(terms[child].relation)];
      if (place > 0 || (count == 1 && at.op != TermOp::list))
        text += at.op == TermOp::choose && place == 1 ? " ? " : mark;
      text += term(child, at.op == TermOp::list || at.op == TermOp::store, among_names);
      ++place;
    }
    return bare || (count == 1 && at.op != TermOp::store) ? text : '(' + text + ')';
  }

  const Program& program_;
  std::map<std::uint32_t, std::string_view> texts_;
};

std::string title_of(const NodeInfo& info) {
  return info.name == info.type ? std::string(info.type)
                                : std::string(info.type) + ' ' + in_quotes(info.name);
}

std::string dot_string(std::span<const std::string> lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (&line != lines.data()) text += "\\n";
    for (const char letter : printable(line)) {
      if (letter == '"' || letter == '\\') text += '\\';
      text += letter;
      if (letter == '&') text += "amp;";
    }
  }
  return text + '"';
}

const char* style_of(NodeKind kind) {
  static constexpr const char* kStyles[] = {"shape=box, fillcolor=\"#dbeafe\"",
                                            "shape=ellipse, fillcolor=\"#fef9c3\"",
                                            "shape=box, fillcolor=\"#e5e7eb\"",
                                            "shape=hexagon, fillcolor=\"#f3e8ff\"",
                                            "shape=folder, fillcolor=\"#ffffff\"",
                                            "shape=box, style=\"rounded,filled,bold\", fillcolor=\"#dcfce7\"",
                                            "shape=note, fillcolor=\"#ffedd5\""};
  return kStyles[static_cast<std::size_t>(kind)];
}

}  // namespace

std::string disassemble(const Behavior& behavior) {
  const Program& program = BehaviorAccess::program(behavior);
  const Disassembler lister(behavior);
  std::string text = "behavior " + printable(program.name) + '\n';
  for (const ProgramEntry& entry : program.entries) {
    const std::string initial = entry.has_initial ? " = " + lister.value(entry.initial) : "";
    text += printable("entry " + entry.name + ": " + name_of(entry.type) + initial) + '\n';
  }
  text += "\n   at    end  instruction\n";
  std::vector<std::size_t> depths(program.code.size());
  for (Node node = 0; node < program.code.size(); ++node) {
    const Instruction& instruction = program.code[node];
    const NodeInfo info = behavior.node(node);
    if (node != 0) depths[node] = depths[info.parent] + 1;
    std::string line = std::string(2 * depths[node], ' ') + shape_of(instruction.op).mnemonic;
    if (instruction.op == Op::leaf) line += ' ' + program.leaves[instruction.link].name;
    if (instruction.op == Op::transition || instruction.op == Op::state_machine)
      line += " -> " + std::to_string(instruction.link);
    const char* separator = " ";
    for (const std::string& detail : lister.details(node)) line += std::exchange(separator, ", ") + detail;
    text +=
        padded(std::to_string(node), 5, true) + padded(std::to_string(info.end), 7, true) + "  " +
        printable(padded(line, 56) + "  # " + title_of(info) + ", " + Location{info.file, info.line}.text()) +
        '\n';
  }
  return text;
}

std::string to_dot(const Behavior& behavior) {
  const Disassembler lister(behavior);
  const auto id = [](Node node) { return 'n' + std::to_string(node); };
  std::string text = "digraph " + dot_string(std::array{std::string(behavior.name())}) +
                     " {\n  ordering=out;\n  node [style=filled, fontname=\"Helvetica\", fontsize=11];\n";
  for (Node node = 0; node < behavior.node_count(); ++node) {
    const NodeInfo info = behavior.node(node);
    std::vector<std::string> lines = lister.details(node);
    const bool leads_on = info.kind == NodeKind::transition;
    lines.insert(lines.begin(),
                 leads_on ? "to " + std::string(behavior.node(info.target).name) : title_of(info));
    text += "  " + id(node) + " [label=" + dot_string(lines) + ", " + style_of(info.kind) + "];\n";
    if (node != 0) text += "  " + id(info.parent) + " -> " + id(node) + ";\n";
    if (leads_on)
      text += "  " + id(node) + " -> " + id(info.target) +
              " [style=dashed, color=\"#ea580c\", constraint=false];\n";
  }
  return text + "}\n";
}

}  // namespace throng
