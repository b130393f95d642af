#include <algorithm>
#include <ranges>

#include "base/placeholder.h"
#include "base/text.h"
#include "change/compare/hazards.h"
#include "change/syntax/tokens.h"
#include "change/tools/tool.h"
#include "sql/splitter.h"

namespace dtplan::change {
namespace {

using sql::TokenKind;

struct Grant {
  Name target;  // an object; or, for ALL and FUTURE, `database` and `schema` alone
  bool on_future = false;
  std::string kind;  // for ALL and FUTURE: DYNAMIC, TABLES or VIEWS
  Span span;
  std::string grantee;
  std::set<std::string> privileges;  // ALL, or names such as SELECT
  bool revokes = false;
  const project::Script* script = nullptr;
  std::uint32_t offset = 0;  // in the script
  bool runs_again = false;

  bool covers(const Object& object) const {
    const auto agree = [](const std::string& a, const std::string& b) { return a == b || a.empty() || b.empty(); };
    const std::string_view word = object.kind == catalog::Kind::dynamic_table ? "DYNAMIC"
                                  : object.kind == catalog::Kind::view        ? "VIEWS"
                                                                              : "TABLES";
    return agree(target.database, object.name.database) && agree(target.schema, object.name.schema) &&
           agree(kind, std::string(word));
  }

  bool restores() const { return !revokes && (runs_again || on_future); }

  bool includes(const std::string& privilege) const {
    return privileges.contains(privilege) || (privileges.contains("ALL") && privilege != "OWNERSHIP") ||
           has_placeholder(privilege) || std::ranges::any_of(privileges, has_placeholder);
  }

  // An owner needs no other privilege. What ALL stands for is not known, so any list may be meant to replace it.
  bool makes_up_for(const std::string& privilege) const {
    return includes(privilege) || privileges.contains("OWNERSHIP") || privilege == "ALL";
  }

  // Only the statements of one file, and versioned migrations, have a known order.
  bool precedes(const Grant& other) const {
    if (script == other.script) return offset < other.offset;
    return script->deployment == project::Deployment::versioned && project::is_migration(other.script->deployment) &&
           (other.script->deployment != script->deployment || std::less()(script, other.script));
  }
};

// `REVOKE GRANT OPTION FOR SELECT` leaves SELECT in place. Read as one long name, it matches no privilege.
std::set<std::string> privileges_in(std::string_view list) {
  std::set<std::string> privileges;
  const std::vector<std::string> words = normal_words(list);
  for (const auto part : words | std::views::split(std::string(","))) {
    const std::string name = join(std::vector(std::from_range, part), " ");
    privileges.insert(name == "ALL PRIVILEGES" ? "ALL" : name);
  }
  return privileges;
}

// GRANT ... ON [ALL | FUTURE] kind [IN SCHEMA | IN DATABASE] name TO ..., or the same REVOKE ... FROM ...
std::optional<Grant> read_grant(const MappedText& sql, const sql::Piece& piece) {
  const std::string_view text = sql.text();
  const auto& tokens = piece.tokens;
  const auto on = std::ranges::find(tokens, TokenKind::ON, &sql::Token::kind);
  const bool revokes = sql::is_word(text, tokens.front(), "REVOKE");
  const auto to = std::ranges::find(on, tokens.end(), revokes ? TokenKind::FROM : TokenKind::TO, &sql::Token::kind);
  if ((!revokes && tokens.front().kind != TokenKind::GRANT) || to == tokens.end() || to - on < 2) return std::nullopt;
  auto start = to - 1;
  while (start - on > 2 && (start - 1)->kind == TokenKind::DOT) start -= (start - 2)->kind == TokenKind::DOT ? 3 : 2;
  const auto name = parse_name(text.substr(start->begin, (to - 1)->end - start->begin));
  if (!name) return std::nullopt;
  Grant grant{.target = *name,
              .on_future = sql::is_word(text, *(on + 1), "FUTURE"),
              .span = sql.span(tokens.front().begin, piece.end),
              .privileges = privileges_in(text.substr(tokens.front().end, on->begin - tokens.front().end)),
              .revokes = revokes,
              .offset = on->begin};
  for (const std::string& word : normal_words(text.substr(to->end, piece.end - to->end))) {
    if (std::string_view(" WITH COPY REVOKE CASCADE RESTRICT ").contains(fmt(" {} ", word))) break;
    grant.grantee = word;
  }
  const TokenKind container = (start - 1)->kind;
  if (container != TokenKind::SCHEMA && container != TokenKind::DATABASE) return grant;
  if (!grant.on_future && (on + 1)->kind != TokenKind::ALL) return std::nullopt;
  grant.kind = upper((on + 2)->in(text));
  grant.target = container == TokenKind::SCHEMA ? Name{name->schema, name->object, ""} : Name{name->object, "", ""};
  return grant;
}

// Every GRANT and REVOKE on the new side, keyed by the last part of the object's name (empty for ALL and FUTURE).
std::multimap<std::string, Grant> grants_of(const Deployment& deployment) {
  std::multimap<std::string, Grant> grants;
  for (const catalog::ParsedScript& parsed : deployment.after.analysis.compilation->scripts) {
    if (parsed.parsed->skipped == 0) continue;
    const project::Script& script = *parsed.source;
    sql::Splitter splitter(script.sql.text());
    for (sql::Piece piece; splitter.next(piece);) {
      auto grant = read_grant(script.sql, piece);
      if (!grant) continue;
      grant->script = &script;
      grant->runs_again = deployment.runs_whole(script) || script.deployment == project::Deployment::dcm;
      grants.emplace(grant->target.object, *grant);
    }
  }
  return grants;
}

// The grants on an object that the deployment neither gives again nor revokes anyway.
struct GrantLoss {
  std::vector<const Grant*> lost;
  bool any_restored = false;
};

GrantLoss loss_of(const Object& object, const std::multimap<std::string, Grant>& grants) {
  std::vector<const Grant*> covering;
  std::map<std::string_view, std::vector<const Grant*>> by_grantee;
  for (const std::string& key : {object.name.object, std::string()}) {
    for (auto [entry, end] = grants.equal_range(key); entry != end; ++entry) {
      if (entry->second.covers(object))
        by_grantee[entry->second.grantee].push_back(covering.emplace_back(&entry->second));
    }
  }
  const auto is_revoked = [&](const Grant& grant, const std::string& privilege) {
    return std::ranges::any_of(by_grantee[grant.grantee], [&](const Grant* other) {
      return other->revokes && other->on_future == grant.on_future && other->includes(privilege) &&
             !other->precedes(grant);
    });
  };
  const auto is_restored = [&](const Grant& grant, const std::string& privilege) {
    return std::ranges::any_of(by_grantee[grant.grantee], [&](const Grant* other) {
      return other->restores() && other->makes_up_for(privilege) &&
             !(other->on_future && is_revoked(*other, privilege));
    });
  };
  GrantLoss loss{.any_restored = std::ranges::any_of(covering, &Grant::restores)};
  for (const Grant* grant : covering) {
    const auto is_lost = [&](const std::string& privilege) {
      return !is_revoked(*grant, privilege) && !is_restored(*grant, privilege);
    };
    if (!grant->revokes && !grant->restores() && std::ranges::any_of(grant->privileges, is_lost))
      loss.lost.push_back(grant);
  }
  return loss;
}

// Whether the grant is in a versioned migration, which never runs again, and names the object that is now replaced. Any
// other script can be rerun by hand.
bool is_lost_for_good(const Grant& grant, const Object& object) {
  const Object* old = object.replaced;
  return grant.script->deployment == project::Deployment::versioned && !grant.target.object.empty() && old &&
         old->defined && old->position.applied && old->session.project == object.session.project &&
         std::less_equal()(old->session.script, grant.script) && std::less()(grant.script, object.session.script);
}

}  // namespace

std::set<std::size_t> find_lost_grants(const Deployment& deployment, std::vector<Finding>& findings) {
  std::set<std::size_t> losers;
  std::optional<std::multimap<std::string, Grant>> grants;
  for (const Object* object : deployment.after.live()) {
    const bool is_table = object->kind == catalog::Kind::dynamic_table;
    if (deployment.planned(*object).kind != PlannedChange::Kind::replaced || object->kind > catalog::Kind::view ||
        copies_grants(*object) || tool_of(*object).restores_grants)
      continue;
    if (!grants) grants = grants_of(deployment);
    const auto [all_lost, restored] = loss_of(*object, *grants);
    const Grant* lost = all_lost.empty() ? nullptr : all_lost.back();
    if (!lost && (restored || !is_table)) continue;
    losers.insert(object->id);
    Finding& finding = findings.emplace_back(
        finding_about(*object, "grants-lost", Confidence::likely,
                      fmt("`{}` is replaced without COPY GRANTS, so {}", object->name.text(),
                          lost ? "it loses the privileges granted on it" : "any grants on it are lost")));
    finding.severity = !lost                                           ? Severity::note
                       : !restored && is_lost_for_good(*lost, *object) ? Severity::error
                                                                       : Severity::warning;
    finding.help = tool_of(*object).to_keep_grants;
    finding.source = tool_of(*object).source;
    if (lost) finding.also.push_back({lost->span, "has to be run again"});
  }
  return losers;
}

}  // namespace dtplan::change
