#include <map>
#include <set>

#include "refresh/rule.h"

namespace dtplan::refresh {

void view_cycle(const Table& table, Report report) {
  // Repeatedly remove the views that read no remaining view. Those left are in a cycle, or lead to one.
  std::map<const catalog::Object*, std::set<const catalog::Object*>> readers;
  std::map<const catalog::Object*, std::size_t> unpeeled;
  for (const Reached& reached : table.reached) {
    if (!reached.summary) continue;
    for (const resolve::Read& read : reached.summary->operators.reads) {
      const bool both_views =
          reached.object->kind == catalog::Kind::view && read.object && read.object->kind == catalog::Kind::view;
      if (both_views && readers[read.object].insert(reached.object).second) ++unpeeled[reached.object];
    }
  }
  std::vector<const catalog::Object*> peelable;
  for (const auto& [view, its_readers] : readers) {
    if (!unpeeled.contains(view)) peelable.push_back(view);
  }
  while (!peelable.empty()) {
    const catalog::Object* view = peelable.back();
    peelable.pop_back();
    for (const catalog::Object* reader : readers[view]) {
      if (--unpeeled[reader] == 0) peelable.push_back(reader);
    }
  }
  for (const Reached& reached : table.reached) {
    if (unpeeled[reached.object] == 0) continue;
    report.forbidden(reached.first_reference,
                     fmt("the view `{}` leads to a view that reads itself", reached.object->name.text()),
                     reached.match);
    return;
  }
}

}  // namespace dtplan::refresh
