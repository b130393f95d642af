#pragma once

#include <string>
#include <string_view>

namespace dtplan::os {

// Converts text from one encoding to another, with the system's iconv.
class Converter {
 public:
  enum class Stop { at_end, inside_character, at_invalid_bytes };

  Converter(const char* from, const char* to);  // throws std::system_error if the system lacks either
  ~Converter();
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;

  // Appends to `output`, and leaves in `input` what it could not convert.
  Stop convert(std::string_view& input, std::string& output);

 private:
  void* state_;
};

}  // namespace dtplan::os
