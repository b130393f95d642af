#pragma once

namespace dtplan {

// For std::visit: one lambda for each alternative, so that a new alternative fails to compile until it is handled.
template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

}  // namespace dtplan
