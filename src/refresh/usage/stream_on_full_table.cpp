#include <algorithm>

#include "refresh/rule.h"

namespace dtplan::refresh {

void stream_on_full_table(const Usage& usage) {
  for (const catalog::Object* stream : usage.catalog.objects()) {
    if (stream->kind != catalog::Kind::stream || stream->superseded_by || !stream->definition->source) continue;
    const ast::ObjectName& source = *stream->definition->source;
    const catalog::Match match = usage.catalog.resolve(catalog::Kind::table, source, *stream).match;
    const model::Table* table = usage.table(match.object);
    if (!table || table->outcome.verdict != model::Verdict::full || table->frozen) continue;
    usage.report(
        Severity::error, std::max(match.confidence, table->outcome.confidence), *stream, source.span,
        fmt("the stream `{}` reads `{}`, which refreshes in FULL mode", stream->name.text(), table->name.text()));
  }
}

}  // namespace dtplan::refresh
