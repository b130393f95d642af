#pragma once

#include <expected>
#include <istream>
#include <optional>
#include <string>

// How messages are cut out of a stream of bytes.
namespace dtplan::server {

inline constexpr std::size_t longest_message = std::size_t{64} << 20U;

// A message's text, or why it could not be read. After an error, the next message can still be read.
using Frame = std::expected<std::string, std::string>;

// Both give null at the end of the input.
std::optional<Frame> read_after_headers(std::istream& input);  // the Language Server Protocol's way
std::optional<Frame> read_line(std::istream& input);           // the Model Context Protocol's

std::string with_headers(const std::string& message);

}  // namespace dtplan::server
