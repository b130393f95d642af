#include "os/converter.h"

#include <array>
#include <cerrno>
#include <cstdint>
#include <system_error>

// Declared here because in a conda environment <iconv.h> is GNU libiconv's, which would make us depend on that library.
extern "C" {
void* iconv_open(const char* to, const char* from);
std::size_t iconv(void* state, char** input, std::size_t* input_left, char** output, std::size_t* output_left);
int iconv_close(void* state);
}

namespace dtplan::os {

Converter::Converter(const char* from, const char* to) : state_(iconv_open(to, from)) {
  if (reinterpret_cast<std::intptr_t>(state_) != -1) return;
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(),
                          std::string("this system's iconv cannot convert ") + from + " to " + to);
}

Converter::~Converter() { iconv_close(state_); }

Converter::Stop Converter::convert(std::string_view& input, std::string& output) {
  std::array<char, 65536> buffer;
  while (!input.empty()) {
    char* from = const_cast<char*>(input.data());  // iconv only reads it
    char* to = buffer.data();
    std::size_t left = input.size();
    std::size_t room = buffer.size();
    const std::size_t replaced = iconv(state_, &from, &left, &to, &room);
    const int cause = replaced == SIZE_MAX ? errno : 0;
    output.append(buffer.data(), buffer.size() - room);
    input.remove_prefix(input.size() - left);
    if (replaced != 0 && cause != E2BIG) return cause == EINVAL ? Stop::inside_character : Stop::at_invalid_bytes;
  }
  return Stop::at_end;
}

}  // namespace dtplan::os
