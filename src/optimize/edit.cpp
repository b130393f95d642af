#include "optimize/edit.h"

#include "base/duration.h"
#include "settings/units.h"

namespace dtplan::optimize {
namespace {

using Kind = Edit::Kind;

}  // namespace

const char* option_of(const Edit& edit) { return edit.kind == Kind::size ? "WAREHOUSE_SIZE" : "AUTO_SUSPEND"; }

std::string value_text(const Edit& edit, const model::Pipeline& pipeline) {
  switch (edit.kind) {
    case Kind::lag: return edit.value == 0 ? "DOWNSTREAM" : format_duration(static_cast<double>(edit.value));
    case Kind::mode: return std::string(to_string(static_cast<model::Mode>(edit.value)));
    case Kind::warehouse: return quote_identifier(pipeline.warehouses[edit.value].name);
    case Kind::transient: return "true";
    case Kind::size: return std::string(to_string(static_cast<settings::Size>(edit.value)));
    case Kind::auto_suspend: break;
  }
  return std::to_string(edit.value);
}

void apply_edits(std::span<const Edit> edits, model::Pipeline& pipeline) {
  for (const Edit& edit : edits) {
    if (edit.is_of_warehouse()) {
      pipeline.warehouses[edit.object].options[option_of(edit)].value = value_text(edit, pipeline);
      continue;
    }
    model::Table& table = pipeline.tables[edit.object];
    if (edit.kind == Kind::lag) {
      table.lag.kind = edit.value == 0 ? model::Lag::Kind::downstream : model::Lag::Kind::duration;
      table.lag.seconds = static_cast<double>(edit.value);
    }
    if (edit.kind == Kind::mode) table.declared_mode = static_cast<model::Mode>(edit.value);
    if (edit.kind == Kind::warehouse) table.warehouse = edit.value;
    if (edit.kind == Kind::transient) table.transient = true;
  }
}

void revert_edits(std::span<const Edit> edits, const model::Pipeline& original, model::Pipeline& pipeline) {
  for (const Edit& edit : edits) {
    if (edit.is_of_warehouse()) {
      const auto& old_options = original.warehouses[edit.object].options;
      auto& options = pipeline.warehouses[edit.object].options;
      options.erase(option_of(edit));
      if (const auto old = old_options.find(option_of(edit)); old != old_options.end()) options.insert(*old);
      continue;
    }
    const model::Table& old = original.tables[edit.object];
    model::Table& table = pipeline.tables[edit.object];
    if (edit.kind == Kind::lag) table.lag = old.lag;
    if (edit.kind == Kind::mode) table.declared_mode = old.declared_mode;
    if (edit.kind == Kind::warehouse) table.warehouse = old.warehouse;
    if (edit.kind == Kind::transient) table.transient = old.transient;
  }
}

}  // namespace dtplan::optimize
