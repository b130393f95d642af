#include "change/fix/migration.h"

#include <algorithm>

#include "analysis/analyzer.h"
#include "analysis/ddl/added_errors.h"
#include "analysis/ddl/additions.h"
#include "analysis/ddl/comment.h"
#include "analysis/ddl/text.h"
#include "base/masking.h"
#include "base/text.h"
#include "rewrite/edit.h"

namespace dtplan::change {
namespace {

namespace ddl = analysis::ddl;

constexpr const char* not_copyable = "its template or its session variables cannot be copied to another file";

std::string declined(std::string_view why) { return ddl::comment(fmt("No migration is offered: {}.", why)); }

class Writer {
 public:
  explicit Writer(const analysis::Analysis& analysis)
      : side_(analysis),
        spelling_(analysis.compilation->scripts),
        additions_(analysis.compilation->scripts, spelling_, analysis.compilation->dataflow) {
    const auto& order = analysis.evaluation.graph.order;
    ranks_.resize(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) ranks_[order[i]] = i;
    for (const Object* object : side_.live()) {
      if (object->has_query() && object->statement)
        objects_[{object->statement.file->path(), object->name.text()}] = object;
    }
  }

  // The order in which to run the migrations: views first, then each table after the tables that it reads.
  std::size_t rank(const Fix& fix) const {
    const model::Table* table = side_.table(*objects_.at({fix.file->path(), fix.object}));
    return table ? ranks_[side_.index_of(*table)] + 1 : 0;
  }

  std::expected<std::string, std::string> migration(const Fix& fix) const {
    const auto found = objects_.find({fix.file->path(), fix.object});
    if (found == objects_.end()) return std::unexpected(not_copyable);
    const Object& object = *found->second;
    if (const auto lost = additions_.lost_by_redefining(object)) return std::unexpected(*lost);
    const project::Script& script = *object.session.script;
    const auto context = spelling_.context(script, object.span);
    const bool is_renamed = first_name_of(object) != object.name;
    const std::string written(object.span.text());
    const auto name = !is_renamed                  ? std::optional(written)
                      : masked(written) == written ? spelling_.name(script, object.span, object.name)
                                                   : std::nullopt;
    // A fix that was made in rendered text has this environment's values in place of the placeholders, so refuse it.
    if (!context || !name || fix.file->text() != script.file->text() || ddl::Words(fix.text).has_variables())
      return std::unexpected(not_copyable);
    if (object.name.schema != object.home.schema || object.name.database != object.home.database)
      return std::unexpected("it was moved to another schema, where its query would read other tables");
    const auto later = alterations(object, fix.base ? fix.base_as_written : *name, *context);
    if (!later) return later;

    std::string text = ddl::rerunnable(fix.text);
    const ddl::Words words(text);
    for (std::size_t i = 0; is_renamed && i < words.size(); ++i) {
      if (!words.is(i, {"TABLE", "VIEW"}) || words.text(i + 1, words.after_name(i + 1)) != written) continue;
      text.replace(words[i + 1].begin, written.size(), *name);
      break;
    }
    // A view cannot replace a table of the same name, so drop the table, but only after the new base table is built.
    for (std::size_t i = words.size(); fix.base && i-- > 0;) {
      if (words[i].kind != sql::TokenKind::CREATE) continue;
      text.insert(words[i].begin, fmt("DROP DYNAMIC TABLE {};\n", *name));
      break;
    }
    std::vector<std::string> lines;
    if (!object.written->or_alter) {
      lines.push_back(
          ddl::comment("Run this as its owner. Replacing it loses a table's Time Travel history, and any "
                       "policy, tag or stream that was added outside this project."));
    }
    if (ddl::Words(*later).has({"POLICY"}))
      lines.push_back(ddl::comment("It lacks its policies until the last ALTER has run."));
    lines.append_range(context->statements());
    lines.push_back(text + ';' + *later);
    return join(lines, "\n");
  }

 private:
  // The ALTER statements to repeat, because creating the object again undoes them.
  std::expected<std::string, std::string> alterations(const Object& object, const std::string& name,
                                                      const ddl::Context& context) const {
    std::vector<ddl::Addition> additions = additions_.to(object.name);
    additions.append_range(additions_.to(first_name_of(object)));
    for (const ddl::Addition& addition : additions) {
      const auto is_it = [&](const catalog::Action* action) { return action->statement->span.contains(addition.span); };
      if (addition.kind == ddl::Addition::Kind::alteration && std::ranges::none_of(side_.actions_on(object), is_it))
        return std::unexpected(
            fmt("anything that the ALTER at {} may set on it would be lost", describe(addition.span)));
    }
    std::string text;
    for (const catalog::Action* action : side_.actions_on(object)) {
      const auto* alter = action->statement->as<ast::Alter>();
      if (!alter || std::holds_alternative<ast::Alter::Rename>(alter->action) ||
          std::holds_alternative<ast::Alter::Swap>(alter->action))
        continue;
      const Span statement = action->statement->span;
      const project::Script& script = *action->session.script;
      const bool names_others = ddl::Words(statement.text()).has({"POLICY", "TAG", "CONTACT"});
      const auto own = spelling_.context(script, statement);
      if (!own || !statement.contains(alter->name.span) || ddl::Words(statement.text()).has_variables() ||
          !project::is_migration(script.deployment) || (names_others && (*own != context || object.written->or_alter)))
        return std::unexpected(fmt("the ALTER at {} cannot be repeated here", describe(statement)));
      text += '\n' + rewrite::spliced(statement, {{alter->name.span, name}}) + ';';
    }
    return text;
  }

  Side side_;
  std::vector<std::size_t> ranks_;
  ddl::Spelling spelling_;
  ddl::Additions additions_;
  std::map<std::pair<std::string, std::string>, const Object*> objects_;  // by path and name
};

// The new errors that appear when the in-place fixes are applied and `migrations` are added as the newest migrations.
std::vector<Finding> errors_with(std::span<const Fix> fixes, std::span<Fix* const> migrations,
                                 const analysis::Analysis& analysis) {
  analysis::Overlay overlay;
  for (const std::span<const Fix> own : by_file(fixes)) overlay.files[own.front().file->path()] = fixed_text(own);
  for (const Fix* fix : migrations) {
    const std::string name = fmt("V9999999999{:07}__fix.sql", overlay.files.size());
    overlay.files[std::filesystem::path(fix->file->path()).replace_filename(name)] = fix->sql;
  }
  return ddl::added_errors(analysis.findings, analysis::trial(analysis, overlay).findings);
}

// Withdraws each migration that is tied to one that is not offered. Running only some of them would leave a dynamic
// table reading a view, or reading a table that does not exist.
void withhold_tied_fixes(std::span<const Fix> fixes, std::vector<Fix*>& offered) {
  for (std::size_t known = 0; std::exchange(known, offered.size()) != offered.size();) {
    const std::set<const Fix*> standing(offered.begin(), offered.end());
    std::set<TableKey> lost;
    for (const Fix& fix : fixes) {
      if (fix.delivery != Fix::Delivery::migration || standing.contains(&fix)) continue;
      lost.insert_range(fix.makes);
      lost.insert_range(fix.names);
    }
    const auto is_lost = [&](const TableKey& key) { return lost.contains(key); };
    std::erase_if(offered, [&](Fix* fix) {
      const bool must_go = std::ranges::any_of(fix->makes, is_lost) || std::ranges::any_of(fix->names, is_lost);
      if (must_go)
        fix->sql = declined("it works only together with the migration of another table, which is not offered");
      return must_go;
    });
  }
}

}  // namespace

void write_migrations(std::span<Fix> fixes, const analysis::Analysis& analysis) {
  if (!std::ranges::contains(fixes, Fix::Delivery::migration, &Fix::delivery)) return;
  const Writer writer(analysis);
  std::vector<Fix*> offered;
  for (Fix& fix : fixes) {
    if (fix.delivery != Fix::Delivery::migration) continue;
    const auto sql = writer.migration(fix);
    fix.sql = sql ? *sql : declined(sql.error());
    if (sql) offered.push_back(&fix);
  }
  std::ranges::stable_sort(offered, {}, [&](const Fix* fix) { return writer.rank(*fix); });
  withhold_tied_fixes(fixes, offered);
  while (!offered.empty()) {
    const std::vector<Finding> errors = errors_with(fixes, offered, analysis);
    if (errors.empty()) return;
    const auto own_error = [&](const Fix* fix) { return std::ranges::find(errors, fix->object, &Finding::object); };
    const bool any_is_named =
        std::ranges::any_of(offered, [&](const Fix* fix) { return own_error(fix) != errors.end(); });
    std::erase_if(offered, [&](Fix* fix) {
      const auto error = any_is_named ? own_error(fix) : errors.begin();
      if (error != errors.end()) fix->sql = declined("it would add an error: " + error->message);
      return error != errors.end();
    });
    withhold_tied_fixes(fixes, offered);
  }
}

}  // namespace dtplan::change
