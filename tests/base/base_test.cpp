#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <stdexcept>

#include "base/duration.h"
#include "base/encoding.h"
#include "base/mapped_text.h"
#include "base/name.h"
#include "base/parallel.h"
#include "base/placeholder.h"
#include "base/secrets.h"
#include "base/sorting.h"
#include "base/text.h"

namespace dtplan {

using namespace std::string_literals;

TEST_CASE("columns count characters, after any kind of line end") {
  std::string wide;
  for (int i = 0; i < 300; ++i) wide += "é";
  const SourceFile file("f.sql", "a\r\nb\rc\n" + wide + "x");
  CHECK(file.position(3).line == 2);
  CHECK(file.position(5).line == 3);
  CHECK(file.line(1) == "a");
  CHECK(file.position(607).line == 4);
  CHECK(file.position(607).column == 301);
}

TEST_CASE("every common encoding decodes to the same text") {
  CHECK(decode_text("\xEF\xBB\xBF"
                    "café") == "café");
  CHECK(decode_text("caf\xE9 \x80") == "café €");
  CHECK(decode_text("\xFF\xFE"
                    "a\0\xE9\0\x3D\xD8\x00\xDE"s) == "aé😀");
  CHECK(decode_text("\0a\0b\0\xE9"s) == "abé");
}

TEST_CASE("a file decodes alike wherever it is cut into pieces") {
  for (const std::string& bytes : {"a é€😀 b"s, "a \xE9\x80 b\xE9"s, "\xFF\xFE\xE9\0\x3D\xD8\x00\xDE"s}) {
    for (std::size_t cut = 3; cut <= bytes.size(); ++cut) {
      Decoder decoder;
      const Decoded first = decoder.decode(bytes.substr(0, cut), false);
      const Decoded last = decoder.decode(bytes.substr(cut));
      CHECK((!first.fault && !last.fault));
      CHECK(decoder.encode(first.text + last.text) == bytes);
    }
  }
}

TEST_CASE("mapped text leads back to the user's own") {
  const SourceFile file("f.sql", "FROM {{ db }}.t");
  MappedText text;
  text.append_verbatim({&file, 0, 5});
  text.append_generated("PRODUCTION", {&file, 5, 13});
  text.append_verbatim({&file, 13, 15});
  CHECK(text.text() == "FROM PRODUCTION.t");
  CHECK(text.span(7, 9).text() == "{{ db }}");
  CHECK(text.span(5, 17).text() == "{{ db }}.t");

  MappedText tail;
  tail.append(text, 10, 17);
  CHECK(tail.span(6, 7).text() == "t");
}

TEST_CASE("names fold, quote and split as Snowflake's do") {
  CHECK(parse_name(R"(shop."a.b"."say ""hi""")")->text() == R"(SHOP."a.b"."say ""hi""")");
  CHECK(parse_name("db..t")->text() == "DB.PUBLIC.T");
  CHECK(parse_name("db{{ctx.env}}.s.t")->text() == "DB{{ctx.env}}.S.T");
  CHECK_FALSE(parse_name("a.b.c.d"));
  CHECK(parse_name("a.b.\"c\"")->ends_with(*parse_name("B.C")));
  CHECK(opaque_placeholder(" env_var( 'A' ) ") == "{{env_var(A)}}");
}

TEST_CASE("durations read as users and Snowflake write them") {
  CHECK(parse_duration("60 MINUTE")->seconds == 3600);
  CHECK(parse_duration("1 minute, 30 seconds")->seconds == 90);
  CHECK_FALSE(parse_duration("5 min")->documented_spelling);
  for (const char* wrong : {"", "5", "minutes", "-5 minutes", "5 fortnights"}) CHECK_FALSE(parse_duration(wrong));
  CHECK(format_duration(7200) == "2 hours");
}

TEST_CASE("a secret's value is masked, and nothing else") {
  CHECK(without_secrets("URL='s3://b' (aws_secret_key = 'abc' X='d')") ==
        "URL='s3://b' (aws_secret_key = '***' X='d')");
  CHECK(without_secrets("SELECT token, 'x'") == "SELECT token, 'x'");
}

TEST_CASE("a credential is hidden however it is quoted") {
  CHECK(without_credentials(R"(PASSWORD = "abc" AWS_SECRET_KEY="d" x)") ==
        R"(PASSWORD = "***" AWS_SECRET_KEY="***" x)");
  CHECK(without_credentials("PASSWORD = $$a$ b$$ x") == "PASSWORD = $$***$$ x");
  CHECK(without_credentials("PASSWORD = -- new\n /* 2 */ 'abc' x") == "PASSWORD = -- new\n /* 2 */ '***' x");
  CHECK(without_credentials("COMMENT = 'a' PASSWORD = ' abc'") == "COMMENT = 'a' PASSWORD = '***'");
  CHECK(without_credentials("/* don't */ PASSWORD = ',abc'") == "/* don't */ PASSWORD = '***'");
  CHECK(without_credentials("'azure://x?sig=--abc'\nx") == "'azure://x?sig=***'\nx");
  CHECK(without_secrets("{'password': ')abc'}") == "{'password': '****'}");
  for (const char* harmless : {R"(ON a.token = "TOKEN")", "ON a.master_key = b.k", R"(ON a.password = "b".password; x)",
                               R"(PASSWORD = "" x = "y")"})
    CHECK(without_credentials(harmless) == harmless);
}

TEST_CASE("a string that ends in a secret's key hides nothing after it") {
  for (const std::string query : {"SELECT 'https://x/?token=' || id;", "SELECT SPLIT_PART(url, 'token=', 2);"}) {
    CHECK(without_credentials(query + "\nPASSWORD = '#abcd'") == query + "\nPASSWORD = '***'");
    CHECK(without_secrets(query + "\nPASSWORD = '#abcd'") == query + "\nPASSWORD = '*****'");
  }
}

TEST_CASE("parallel work reports its first failure, whatever the timing") {
  try {
    parallel_for(100, 4, [](std::size_t i) {
      if (i % 10 == 7) throw std::runtime_error(fmt("{}", i));
    });
    FAIL("nothing was thrown");
  } catch (const std::runtime_error& error) {
    CHECK(std::string(error.what()) == "7");
  }
}

TEST_CASE("sorting by key keeps the order of equal keys") {
  std::vector<std::size_t> indices(100);
  std::iota(indices.begin(), indices.end(), std::size_t{0});
  std::vector<std::size_t> expected;
  for (const std::size_t first : {0U, 1U})
    for (std::size_t index = first; index < indices.size(); index += 2) expected.push_back(index);
  sort_by_key(indices, [](std::size_t index) { return index % 2; });
  CHECK(indices == expected);
}

}  // namespace dtplan
