#pragma once

// toml++, through its documented options.
#define TOML_ENABLE_FORMATTERS 0  // nothing is written, and they are slow to compile
#define TOML_MAX_NESTED_VALUES 500

// Some toml++ assertions fail on bad text, such as `[=`, just before it reports the error, so they are turned off.
// NDEBUG is unset too, because with it toml++ ignores TOML_ASSERT and lets the compiler assume that they hold.
#define TOML_ASSERT(condition) static_assert(true)
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
