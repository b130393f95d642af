# Compiles the zones of the tz database in FOLDER into `dtplan::zone_files()`. The compiler keeps one copy of equal ones.
file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*)
list(FILTER files INCLUDE REGEX "^[A-Z]")  # the others are tables, second copies and the machine's own zone
list(SORT files)
set(entries "")
foreach(file ${files})
  file(READ ${FOLDER}/${file} bytes HEX)
  if(bytes MATCHES "^545a6966")  # TZif
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
    string(APPEND entries "  {\"${file}\", \"${bytes}\"sv},\n")
  endif()
endforeach()
file(WRITE ${OUTPUT} "#include \"base/embedded.h\"
namespace dtplan {
std::span<const EmbeddedFile> zone_files() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile files[] = {\n${entries}};
  return files;
}
}\n")
