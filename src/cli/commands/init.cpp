#include <filesystem>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/command.h"
#include "render/starter_settings.h"

namespace dtplan::cli {
namespace {

Exit run_init(const Invocation& invocation) {
  const analysis::Analysis& analysis = analyze(invocation);
  const auto text = [&] {
    return render::starter_settings(analysis, analysis::unset_variables(analysis),
                                    analysis::choose_questions(analysis));
  };
  if (invocation.has("--print")) {
    print(text());
    return Exit::done;
  }
  const auto path = std::filesystem::absolute(analysis.settings_folder / "dtplan.toml").lexically_normal();
  const std::string shown = path.lexically_proximate(std::filesystem::current_path());
  if (std::filesystem::exists(std::filesystem::symlink_status(path))) {
    throw Error(fmt("{} already exists, and was left as it is; --print shows what it still leaves unknown", shown));
  }
  write_file_atomically(path, text());
  print(fmt("Wrote {}. Fill in what you know, from the top.\n", render::printable(shown)));
  return Exit::done;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Write a starter dtplan.toml, listing the values that would most improve the cost estimate",
          .examples =
              "dtplan init\n"
              "dtplan init warehouse/ --print",
          .options = {{.names = "--print", .help = "Print the settings instead of writing them"}},
          .run = run_init};
}

}  // namespace dtplan::cli
