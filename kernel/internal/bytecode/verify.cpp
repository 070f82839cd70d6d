// The verifier. After it every index is in range, every nesting is sound and bounded, and a tick ends.
#include <algorithm>
#include <cmath>

#include "bytecode/program.hpp"

namespace throng {
namespace {

Status fault(const char* what, const char* item, std::size_t index) {
  return Status::error(StatusCode::bad_data, "invalid bytecode: %s %zu %s", item, index, what);
}

bool fits_children(TermOp op, std::uint32_t count) {
  switch (op) {
    case TermOp::constant:
    case TermOp::load:
      return count == 0;
    case TermOp::store:
    case TermOp::logical_not:
    case TermOp::negate:
    case TermOp::bit_not:
    case TermOp::absolute:
      return count == 1;
    case TermOp::list:
      return count >= 1;
    case TermOp::choose:
    case TermOp::length:
    case TermOp::vector:
      return count == 3;
    case TermOp::compare:
      return count >= 2;
    default:
      return count == 2;
  }
}

class Verifier {
 public:
  explicit Verifier(Program& program) : program_(program), starts_script_(program.terms.size()) {}

  Status run() {
    THRONG_TRY(check_sizes());
    THRONG_TRY(check_tables());
    for (TermIndex term = 0; term < program_.terms.size(); term = program_.terms[term].end) {
      if (const char* what = check_term(term, program_.terms.size(), 1, 1))
        return fault(what, "script term", at_);
      starts_script_[term] = true;
    }
    program_.parents.assign(program_.code.size(), 0);
    if (const char* what = check_node(0, program_.code.size(), {})) return fault(what, "instruction", at_);
    if (program_.code[0].end != program_.code.size())
      return fault("does not span the code", "instruction", 0);
    return {};
  }

 private:
  struct Scope {
    std::uint32_t depth = 1;
    std::uint32_t passes = 1;  ///< How often a node here can be ticked in one step.
    bool in_passing = false;   ///< Within a guard, or an entry or exit action.
  };

  Status check_sizes() const {
    const Program& p = program_;
    if (p.code.empty() || p.code.size() > kMaxNodes || p.origins.size() != p.code.size() ||
        p.terms.size() > kMaxTerms || p.entries.size() > kMaxEntries || p.points.size() > kMaxPoints) {
      return Status::error(StatusCode::bad_data, "invalid bytecode: it is empty, or a table is too long");
    }
    return {};
  }

  Status check_tables() const {
    const Program& p = program_;
    for (std::size_t index = 0; index < p.entries.size(); ++index) {
      const ProgramEntry& entry = p.entries[index];
      if (entry.name.empty() || entry.type >= ValueType::points) return fault("is malformed", "entry", index);
    }
    for (std::size_t index = 0; index < p.leaves.size(); ++index) {
      const LeafSignature& leaf = p.leaves[index];
      const bool sound = std::all_of(leaf.ports.begin(), leaf.ports.end(), [](const PortSignature& port) {
        return port.type <= ValueType::points && port.direction <= PortDirection::in_out;
      });
      if (!sound || leaf.kind > LeafKind::host_action || leaf.ports.size() > kMaxPorts) {
        return fault("is malformed", "leaf", index);
      }
    }
    for (std::size_t index = 0; index < p.operands.size(); ++index) {
      const Operand& operand = p.operands[index];
      if ((operand.entry != kNoEntry && operand.entry >= p.entries.size()) ||
          std::uint64_t{operand.first_point} + operand.point_count > p.points.size()) {
        return fault("is out of range", "operand", index);
      }
    }
    for (std::size_t index = 0; index < p.origins.size(); ++index) {
      const Origin& origin = p.origins[index];
      if (std::max({origin.type, origin.name, origin.file}) >= p.texts.size()) {
        return fault("names a missing text", "instruction", index);
      }
    }
    return {};
  }

  /// `room` counts the values that are held while it is worked out, its own included.
  const char* check_term(TermIndex index, std::size_t limit, std::uint32_t depth, std::uint32_t room) {
    const Term& term = program_.terms[at_ = index];
    if (term.end <= index || term.end > limit) return "ends outside its parent";
    if (depth > kMaxTermNesting) return "is nested too deeply";
    if (term.op > TermOp::vector || term.relation > Relation::greater_equal) return "is unknown";
    if (!std::isfinite(term.constant)) return "is not finite";
    if (term.op == TermOp::load || term.op == TermOp::store) {
      if (term.entry >= program_.entries.size()) return "names a missing entry";
      if (term.component > (program_.entries[term.entry].type == ValueType::vector ? 2 : 0)) {
        return "names a missing component";
      }
    }
    if (term.op == TermOp::vector &&
        (term.entry >= program_.entries.size() || program_.entries[term.entry].type != ValueType::vector)) {
      return "names no vector entry";
    }
    program_.term_depth = std::max(program_.term_depth, room);
    const std::uint32_t held = term.op >= TermOp::length ? 2 : 1;
    std::uint32_t count = 0;
    for (const TermIndex child : Children(program_.terms.data(), index)) {
      if (const char* what = check_term(child, term.end, depth + 1, room + held)) return what;
      ++count;
    }
    at_ = index;
    return fits_children(term.op, count) ? nullptr : "has the wrong number of operands";
  }

  const char* check_node(Node node, std::size_t limit, Scope around) {
    const Instruction& instruction = program_.code[at_ = node];
    const Op op = instruction.op;
    if (instruction.end <= node || instruction.end > limit) return "ends outside its parent";
    if (around.depth > kMaxNesting) return "is nested too deeply";
    if (static_cast<std::size_t>(op) >= kOpCount) return "is unknown";
    if (!fits_parent(node)) return "does not belong in its parent";
    // Such a machine would be entered twice a step for each level above it.
    if (op == Op::state_machine && around.in_passing) return "is a state machine within a transition";

    program_.most_outcomes += 2 * around.passes;
    ++around.depth;
    around.passes += op == Op::repeat || op == Op::retry || op == Op::state_machine ? 2 : 0;
    around.in_passing |= op > Op::state;
    std::uint32_t count = 0;
    for (const Node child : Children(program_.code.data(), node)) {
      program_.parents[child] = static_cast<std::uint16_t>(node);
      if (const char* what = check_node(child, instruction.end, around)) return what;
      ++count;
    }
    at_ = node;
    const OpShape& shape = shape_of(op);
    if (count < shape.least_children || count > shape.most_children)
      return "has the wrong number of children";
    if (!has_sound_operands(instruction)) return "has the wrong operands";
    if (!has_sound_scripts(instruction, count)) return "has the wrong scripts";
    return op != Op::state_machine || leads_to_own_states(node) ? nullptr : "leads to a state that it lacks";
  }

  bool fits_parent(Node node) const {
    const Op op = program_.code[node].op;
    const Op parent = node == 0 ? Op::subtree : program_.code[program_.parents[node]].op;
    if (parent == Op::state_machine) return op == Op::state || op == Op::transition;
    return parent == Op::state ? op != Op::state : is_body(op);
  }

  bool has_sound_operands(const Instruction& instruction) const {
    std::size_t wanted = shape_of(instruction.op).operand_count;
    if (instruction.op == Op::leaf) {
      if (instruction.link >= program_.leaves.size()) return false;
      wanted = program_.leaves[instruction.link].ports.size();
    }
    return instruction.operand_count == wanted &&
           std::uint64_t{instruction.first_operand} + wanted <= program_.operands.size();
  }

  /// Each script has one user, so that the work of a tick is bounded by the size of the file.
  bool claim(TermIndex script) {
    if (script == kNoScript) return true;
    if (script >= starts_script_.size() || !starts_script_[script]) return false;
    starts_script_[script] = false;
    return true;
  }

  bool has_sound_scripts(const Instruction& instruction, std::uint32_t child_count) {
    if (instruction.hooks > program_.hooks.size() || !claim(instruction.script)) return false;
    if (instruction.hooks != 0) {
      for (const TermIndex script : program_.hooks[instruction.hooks - 1]) {
        if (!claim(script)) return false;
      }
    }
    const ScriptUse use = shape_of(instruction.op).script;
    if (instruction.script == kNoScript) return use != ScriptUse::always;
    if (instruction.op != Op::switch_case && instruction.op != Op::random_choice)
      return use != ScriptUse::never;
    const std::uint32_t wanted = instruction.op == Op::switch_case ? child_count - 1 : child_count;
    return program_.terms[instruction.script].op == TermOp::list &&
           Children(program_.terms.data(), instruction.script).count() == wanted;
  }

  bool leads_to_own_states(Node machine) const {
    const std::vector<Instruction>& code = program_.code;
    const auto leads_home = [&](Node from) {
      const Node to = code[from].link;
      return to > machine && to < code[machine].end && code[to].op == Op::state &&
             program_.parents[to] == machine;
    };
    for (const Node child : Children(code.data(), machine)) {
      if (code[child].op == Op::transition && !leads_home(child)) return false;
      for (const Node part : Children(code.data(), child)) {
        if (code[part].op == Op::transition && !leads_home(part)) return false;
      }
    }
    return leads_home(machine);
  }

  Program& program_;
  std::vector<bool> starts_script_;
  std::uint32_t at_ = 0;
};

}  // namespace

Status verify(Program& program) {
  program.term_depth = 0;
  program.most_outcomes = 0;
  THRONG_TRY(Verifier(program).run());
  program.hash = hash_of(program);
  return {};
}

}  // namespace throng
