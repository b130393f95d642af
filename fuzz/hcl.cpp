// Terraform's language: the parser, its templates and the evaluator. The input is also there for templatefile().
#include "support/project.h"
#include "support/target.h"

void dtplan::fuzz::exercise(std::string_view input) {
  plan_project({{"main.tf", std::string(input)}, {"query.tftpl", std::string(input)}});
}
