#pragma once

#include <memory>
#include <new>
#include <stdexcept>
#include <utility>

#include "dtplan/detail/wire.h"
#include "dtplan/values.h"

// dtplan as a library: analyse a project, get a plan. Needs C++17.
namespace dtplan::api {

// The job could not be done: a missing path, say, or wrong settings.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws Error, or std::bad_alloc.
inline Plan plan(const Options& options) {
  const std::unique_ptr<char, decltype(&dtplan_free)> bytes(dtplan_plan(detail::encode(options).data()), dtplan_free);
  if (!bytes) throw std::bad_alloc();
  auto reply = detail::decode<detail::Reply>(bytes.get());
  if (reply.error) throw Error(*reply.error);
  return std::move(reply.plan);
}

}  // namespace dtplan::api
