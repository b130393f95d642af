#include "pipelines/rule.h"

namespace dtplan::pipelines {

void task_failure_unreported(const Check& check) {
  for (const Object* object : check.catalog.tasks()) {
    const Task& task = *object->task;
    if (object->dropped || task.root != object || task.cut) continue;
    const Object& driver = *driver_of(*object);
    const auto is_finalizer = [](const Object* child) { return child->task->finalizes && !child->dropped; };
    if (!driver.task->started || driver.option("ERROR_INTEGRATION") || driver.option("FINALIZER") ||
        object->define->unreadable || std::ranges::any_of(check.catalog.children(*object), is_finalizer)) {
      continue;
    }
    // Only a note, since an alert or a monitor outside the repository may watch the task.
    check.note(likely, *object, object->span,
               fmt("nobody is told when {} fails: it has neither ERROR_INTEGRATION nor a finalizer", object->quoted()));
  }
}

}  // namespace dtplan::pipelines
