#include "base/cancellation.h"

#include <utility>

namespace dtplan {
namespace {

thread_local std::stop_token current_stop_token;

}  // namespace

Cancellable::Cancellable(std::stop_token token) : outer_(std::exchange(current_stop_token, std::move(token))) {}

Cancellable::~Cancellable() { current_stop_token = std::move(outer_); }

const std::stop_token& Cancellable::of_this_thread() { return current_stop_token; }

}  // namespace dtplan
