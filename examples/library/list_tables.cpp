// Prints each dynamic table under the paths given, with its refresh mode and the reasons for it.
#include <dtplan/dtplan.h>

#include <iostream>

int main(int argc, char** argv) {
  dtplan::api::Options options;
  options.paths.assign(argv + 1, argv + argc);
  try {
    const dtplan::api::Plan plan = dtplan::api::plan(options);
    for (const dtplan::api::DynamicTable& table : plan.dynamic_tables) {
      std::cout << table.name << ": " << table.refresh_mode.value_or("none") << '\n';
      for (const dtplan::api::Reason& reason : table.reasons) std::cout << "  " << reason.message << '\n';
    }
    std::cout << plan.credits_per_month.expected << " credits a month\n";
  } catch (const dtplan::api::Error& error) {
    std::cerr << "list_tables: " << error.what() << '\n';
    return 2;
  }
}
