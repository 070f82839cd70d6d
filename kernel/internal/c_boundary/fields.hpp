// Where a C struct's fields lie, found from the struct itself so that no list of them can go stale.
#pragma once

#include <cstddef>

namespace throng::c {

/// Converts to any type. As one initialiser of a struct after another, it learns each field's size.
struct FieldProbe {
  struct Walk {
    std::size_t cut, end = 0;
    bool splits = false;
  };

  template <typename Field>
  operator Field() const {
    const std::size_t start = (walk->end + alignof(Field) - 1) / alignof(Field) * alignof(Field);
    walk->end = start + sizeof(Field);
    walk->splits |= start < walk->cut && walk->cut < walk->end;
    return {};
  }

  Walk* walk;
};

template <typename C, typename... Probes>
void probe_fields(FieldProbe probe, Probes... others) {
  if constexpr (requires { C{probe, probe, others...}; }) {
    probe_fields<C>(probe, probe, others...);
  } else {
    static_cast<void>(C{probe, others...});
  }
}

/// An array would count as many fields, so a struct that has one specialises this.
template <typename C>
bool ends_inside_a_field(std::size_t size) {
  FieldProbe::Walk walk{size};
  if (size < sizeof(C)) probe_fields<C>({&walk});
  return walk.splits;
}

}  // namespace throng::c
