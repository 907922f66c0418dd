#pragma once

#include <variant>

namespace io {

// Calls the one of `cases` that takes what the variant holds. It does not compile if a case is missing.
template <class Variant, class... Cases>
decltype(auto) match(const Variant& variant, Cases... cases) {
  struct All : Cases... {
    using Cases::operator()...;
  };
  return std::visit(All{cases...}, variant);
}

}  // namespace io
