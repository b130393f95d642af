#pragma once

#include <string>
#include <string_view>

// Absolute, normal paths as plain strings, which are far quicker to take apart than std::filesystem's.
namespace dtplan::project {

std::string resolve(std::string_view folder, std::string_view path);      // `path` may be absolute, or hold `..`
std::string relative_to(std::string_view folder, std::string_view path);  // "." for the folder itself
std::string child_of(std::string_view folder, std::string_view name);
std::string_view parent_of(std::string_view path);  // "/" is its own parent
std::string_view name_of(std::string_view path);
std::string_view stem_of(std::string_view path);
std::string extension_of(std::string_view path);  // in lower case, without the dot
bool is_yaml(std::string_view path);
bool is_project_file(std::string_view path);                             // by its extension
bool is_within(std::string_view path, std::string_view folder);          // or equal to it
std::string_view below(std::string_view path, std::string_view folder);  // `path` is within `folder`
std::string_view common_folder(std::string_view a, std::string_view b);

// `*` and `?` stay within one name, `**` crosses folders, and `[a-z]` is a class.
bool glob_matches(std::string_view pattern, std::string_view path);

}  // namespace dtplan::project
