// What the compiler's passes share. The first pass writes the instructions, and parses scripts and
// ports with their entries found. The second gives each entry a type. The third writes terms and operands.
#pragma once

#include <map>
#include <set>
#include <unordered_map>

#include "catalog.hpp"
#include "text.hpp"

namespace throng {

using EntryId = std::uint32_t;
using ExprId = std::uint32_t;
inline constexpr std::uint32_t kNone = 0xFFFFFFFF;

/// What is known of a value's type. Each kind of number holds the ones before it.
enum class Kind : std::uint8_t {
  unknown,
  boolean,
  integer,
  whole,  ///< A float, of which nothing suggests that it has a fraction.
  real,
  vector,
  agent,
  name,
};

constexpr bool is_number(Kind kind) { return kind >= Kind::boolean && kind <= Kind::real; }
Kind kind_of(ValueType type);
ValueType type_of(Kind kind);

/// Whether a number has a fraction. A quotient may, and so may a float that the game can write. An int that
/// the game declared refuses a stated fraction, and cuts a possible one off.
enum class Fraction : std::uint8_t { none, possible, stated };

struct Entry {
  std::string name;
  Kind kind = Kind::unknown;
  bool declared = false;
  /// By a declaration, a port or its first value; otherwise it widens as needed. Even so, an int that was not
  /// declared becomes a float if it is given a fraction.
  bool fixed = false;
  bool widened = false;             ///< It is such a float.
  Fraction given = Fraction::none;  ///< The most that scripts assign to it.
  bool written = false;
  bool given_to_stub = false;  ///< An unknown node has it in a port, and might write it.
  Location typed_at;
  std::optional<std::string_view> literal;  ///< Of a subtree's port.
  std::uint16_t index = kNoEntry;           ///< In the program, once something uses it.

  bool is_constant() const { return literal && !written; }
};

enum class ExprForm : std::uint8_t {
  operation,  ///< Of `op`, on its children.
  number,
  text,      ///< In quotes.
  any_text,  ///< An attribute's value, which takes the type of what it meets.
};

struct Expr {
  ExprForm form = ExprForm::operation;
  TermOp op = TermOp::constant;  ///< Here `length` has one child, a vector, and `vector` makes one and stores
                                 ///< nothing.
  Relation relation = Relation::equal;
  Kind kind = Kind::unknown;  ///< Of a number.
  bool creates = false;       ///< Of a store: it was written as `:=`.
  std::int8_t component = -1;
  std::uint16_t depth = 1;
  EntryId entry = kNone;
  ExprId first = kNone;
  ExprId next = kNone;
  double number = 0;
  std::string_view text;
};

/// A parsed script that waits for its terms.
struct PendingScript {
  ExprId root;
  Location site;
  Node node;
  std::optional<Hook> hook;
  bool is_test;
};

/// A port that waits for its operand.
struct PendingPort {
  const PortModel* model;
  std::string_view text;
  EntryId entry;
  Location site;
  Node node;
  std::uint32_t operand;
};

/// One blackboard: the top level's, or a subtree instance's.
struct Scope {
  Scope* parent = nullptr;
  std::string_view label;
  std::uint32_t ordinal = 1;  ///< Among its parent's subtrees with that label.
  bool autoremap = false;
  std::map<std::string_view, EntryId> keys;
  std::map<std::string_view, std::uint32_t> label_uses;
  std::set<std::string_view> subtree_names;
};

struct Unit : FirstError {
  explicit Unit(const NodeCatalog& nodes) : catalog(nodes) {}

  // entries.cpp
  /// The entry that `key` means in the scope, made if it is new; kNone after a failure.
  EntryId resolve(Scope& scope, std::string_view key, Location site);
  EntryId add_local(Scope& scope, std::string_view key, Location site);
  /// Its index in the program's entries.
  std::uint16_t place(EntryId id);
  /// The text's index in the program's texts.
  std::uint32_t intern(std::string_view text, Location site);
  /// Text as a value of the type, with the catalog's constants.
  std::optional<Value> convert(std::string_view text, ValueType type) const;
  /// The type that text looks like.
  Kind natural_kind(std::string_view text) const;
  bool emit_port(const PendingPort& port);
  /// A message for each entry that is read, but that nothing writes or declares.
  std::vector<std::string> unwritten_entries() const;

  ExprId add(const Expr& expr);
  /// `children` become a list.
  ExprId add(Expr expr, std::span<const ExprId> children);

  // type_inference.cpp
  bool infer_types();
  Kind kind_of(ExprId id) const;
  Fraction fraction_in(ExprId id) const;
  /// The text of a literal, or of an entry that only ever holds one.
  std::optional<std::string_view> text_in(ExprId id) const;

  const NodeCatalog& catalog;
  Program program;
  std::vector<Entry> entries;
  std::vector<Expr> exprs;
  std::vector<PendingScript> scripts;
  std::vector<PendingPort> ports;

 private:
  std::unordered_map<std::uint32_t, std::uint32_t> text_by_hash_;
  std::unordered_map<std::uint32_t, EntryId> entry_by_hash_;
};

/// The statements as a `list`; kNone after a failure.
ExprId parse_script(Unit& unit, Scope& scope, std::string_view code, Location site);
bool emit_script(Unit& unit, const PendingScript& script);

}  // namespace throng
