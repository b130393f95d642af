#include "sql/parser.h"

#include <array>
#include <mutex>

#include "base/text.h"

namespace dtplan::sql {
namespace {

// ANTLR's view of one of the scanner's tokens.
class AntlrToken final : public antlr4::Token {
 public:
  AntlrToken(sql::Token scanned, std::size_t index) : token(scanned), index_(index) {}

  std::size_t getType() const override {
    return token.kind == TokenKind::end_of_text ? EOF : static_cast<std::size_t>(token.kind);
  }
  std::size_t getTokenIndex() const override { return index_; }
  std::size_t getStartIndex() const override { return token.begin; }
  std::size_t getStopIndex() const override { return token.end - 1; }
  std::size_t getChannel() const override { return DEFAULT_CHANNEL; }
  std::size_t getLine() const override { return 0; }
  std::size_t getCharPositionInLine() const override { return 0; }
  std::string getText() const override { return {}; }
  std::string toString() const override { return {}; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }

  sql::Token token;

 private:
  std::size_t index_;
};

class AntlrTokens final : public antlr4::TokenStream {
 public:
  AntlrTokens() { assign({}); }

  void assign(std::span<const Token> tokens) {
    if (tokens_.capacity() > most_tokens_of_small) tokens_ = std::vector<AntlrToken>();
    tokens_.clear();
    tokens_.reserve(tokens.size() + 1);
    for (const Token& token : tokens) tokens_.emplace_back(token, tokens_.size());
    const std::uint32_t end = tokens.empty() ? 0 : tokens.back().end;
    tokens_.emplace_back(Token{.begin = end, .end = end}, tokens_.size());
    position_ = 0;
  }

  AntlrToken* LT(ssize_t distance) override {
    const ssize_t wanted = static_cast<ssize_t>(position_) + distance - (distance > 0 ? 1 : 0);
    return wanted < 0 ? nullptr : &tokens_[std::min(static_cast<std::size_t>(wanted), tokens_.size() - 1)];
  }
  std::size_t LA(ssize_t distance) override {
    if (distance == 1 && position_ < tokens_.size()) return tokens_[position_].getType();
    const AntlrToken* token = LT(distance);
    return token ? token->getType() : antlr4::Token::INVALID_TYPE;
  }
  antlr4::Token* get(std::size_t index) const override { return &tokens_[index]; }
  void consume() override { ++position_; }
  std::size_t index() override { return position_; }
  void seek(std::size_t index) override { position_ = index; }
  std::size_t size() override { return tokens_.size(); }

  // The rest are stubs: all tokens are in memory, and error messages take their text from the SQL, not from ANTLR.
  ssize_t mark() override { return 0; }
  void release(ssize_t /*marker*/) override {}
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*start*/, antlr4::Token* /*stop*/) override { return {}; }

 private:
  mutable std::vector<AntlrToken> tokens_;
  std::size_t position_ = 0;
};

std::string expectation(const antlr4::misc::IntervalSet& expected, const antlr4::dfa::Vocabulary& vocabulary) {
  const auto has = [&](TokenKind kind) { return expected.contains(static_cast<std::size_t>(kind)); };
  if (has(TokenKind::SELECT) || (has(TokenKind::QUERY_LPAREN) && expected.size() == 1)) return "a query";
  if (has(TokenKind::LBRACKET) && has(TokenKind::NUMBER)) return "an expression";
  if (has(TokenKind::VALUES) && has(TokenKind::STAGE)) return "a table";
  if (has(TokenKind::NUMBER) && has(TokenKind::STRING)) return "a value";
  if (has(TokenKind::IDENTIFIER)) return "a name";
  std::vector<std::string> names;
  for (const ssize_t kind : expected.toList()) {
    std::string name =
        kind < 0 ? "the end of the statement" : vocabulary.getDisplayName(static_cast<std::size_t>(kind));
    if (name.starts_with('\'')) name.front() = name.back() = '`';
    if (name != "QUERY_LPAREN" && names.size() < 8) names.push_back(std::move(name));
  }
  return join(names, " or ");
}

// Stops at the first error: recovery could yield a tree that means something else.
class StopAtFirstError final : public antlr4::DefaultErrorStrategy {
 public:
  explicit StopAtFirstError(const std::string_view& text) : text_(text) {}

  void sync(antlr4::Parser* /*parser*/) override {}
  void reportMatch(antlr4::Parser* /*parser*/) override {}
  antlr4::Token* recoverInline(antlr4::Parser* parser) override { fail(*parser, parser->getCurrentToken()); }
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override {
    fail(*parser, error.getOffendingToken());
  }

 private:
  // A string may hold a secret, so it is never quoted.
  std::string describe(const Token& token) const {
    if (token.kind == TokenKind::end_of_text) return "the end of the statement";
    return token.kind == TokenKind::STRING || token.end - token.begin > 80 ? "this text" : fmt("`{}`", token.in(text_));
  }

  [[noreturn]] void fail(antlr4::Parser& parser, const antlr4::Token* offending) const {
    const Token& found = token_of(offending);
    const std::size_t index = offending->getTokenIndex();
    const Token& previous = index > 0 ? token_of(parser.getTokenStream()->get(index - 1)) : found;
    const bool at_end = found.kind == TokenKind::end_of_text;
    const Token& place = at_end ? previous : found;
    // If the parser failed while looking ahead, its list of expected tokens is for an earlier place, so do not show it.
    if (offending != parser.getCurrentToken()) {
      throw SyntaxError{place.begin, place.end,
                        fmt("expected the rest of what {} begins, found {}", describe(previous), describe(found)),
                        false, at_end};
    }
    throw SyntaxError{
        place.begin, place.end,
        fmt("expected {}, found {}", expectation(parser.getExpectedTokens(), parser.getVocabulary()), describe(found)),
        false, at_end};
  }

  const std::string_view& text_;
};

class AmbiguityIsAnError final : public antlr4::BaseErrorListener {
  void reportAmbiguity(antlr4::Parser* parser, const antlr4::dfa::DFA& dfa, std::size_t start, std::size_t stop,
                       bool /*exact*/, const antlrcpp::BitSet& /*alternatives*/,
                       antlr4::atn::ATNConfigSet* /*configs*/) override {
    throw SyntaxError{token_of(parser->getTokenStream()->get(start)).begin,
                      token_of(parser->getTokenStream()->get(stop)).end,
                      fmt("the rule {} is ambiguous here", parser->getRuleNames()[dfa.atnStartState->ruleIndex])};
  }
};

// A thread's parser is kept for later threads, because a new one is slow until it has filled its prediction tables.
struct Spares {
  std::mutex mutex;
  std::vector<Parser*> parsers;
  std::size_t made = 0;
};

Spares& spares() {
  static auto* const kept = new Spares();
  return *kept;
}

}  // namespace

struct Parser::State {
  std::string_view text;
  AntlrTokens tokens;
  AmbiguityIsAnError ambiguity_listener;
  std::unique_ptr<antlr4::atn::ATN> own_atn;
  std::vector<antlr4::dfa::DFA> predictions;
  antlr4::atn::PredictionContextCache contexts;
  std::array<std::byte, std::size_t{256} << 10U> first_nodes;
  std::pmr::monotonic_buffer_resource nodes{first_nodes.data(), first_nodes.size()};
  Grammar grammar{&tokens};
};

Parser::Parser(bool is_first) : state_(std::make_unique_for_overwrite<State>()) {
  State& state = *state_;
  // ANTLR keeps the locks for its prediction tables in the ATN (the grammar's state machine). Each parser needs its own
  // ATN, or threads would wait for each other.
  if (!is_first) {
    antlr4::atn::ATNDeserializationOptions options;
    options.setVerifyATN(false);
    state.own_atn = antlr4::atn::ATNDeserializer(options).deserialize(state.grammar.getSerializedATN());
  }
  const antlr4::atn::ATN& atn = is_first ? state.grammar.getATN() : *state.own_atn;
  state.predictions.reserve(atn.getNumberOfDecisions());
  for (std::size_t i = 0; i < atn.getNumberOfDecisions(); ++i)
    state.predictions.emplace_back(atn.getDecisionState(i), i);
  state.grammar.setInterpreter(
      new antlr4::atn::ParserATNSimulator(&state.grammar, atn, state.predictions, state.contexts));
  state.grammar.setErrorHandler(std::make_shared<StopAtFirstError>(state.text));
  state.grammar.setBuildParseTree(false);  // the AST builder reads only the grammar's labelled fields
  reject_ambiguity(false);
}

Parser::~Parser() = default;

Parser& Parser::of_this_thread() {
  struct Loan {
    Parser* parser = nullptr;

    Loan() {
      std::unique_lock lock(spares().mutex);
      if (spares().parsers.empty()) {
        const bool is_first = spares().made++ == 0;
        spares().parsers.reserve(spares().made);
        lock.unlock();
        parser = new Parser(is_first);
      } else {
        parser = spares().parsers.back();
        spares().parsers.pop_back();
      }
    }
    ~Loan() {
      const std::scoped_lock lock(spares().mutex);
      spares().parsers.push_back(parser);
    }
  };
  thread_local const Loan loan;
  return *loan.parser;
}

Grammar& Parser::over(std::string_view text, std::span<const Token> tokens) {
  state_->grammar.reset();
  state_->nodes.release();
  grammar::TreeNode::arena = &state_->nodes;
  state_->text = text;
  state_->tokens.assign(tokens);
  return state_->grammar;
}

void Parser::reject_ambiguity(bool reject) {
  using antlr4::atn::PredictionMode;
  Grammar& grammar = state_->grammar;
  auto* simulator = grammar.getInterpreter<antlr4::atn::ParserATNSimulator>();
  if (reject) simulator->clearDFA();
  simulator->setPredictionMode(reject ? PredictionMode::LL_EXACT_AMBIG_DETECTION : PredictionMode::SLL);
  grammar.removeErrorListeners();
  if (reject) grammar.addErrorListener(&state_->ambiguity_listener);
}

const Token& token_of(const antlr4::Token* token) { return static_cast<const AntlrToken*>(token)->token; }

}  // namespace dtplan::sql
