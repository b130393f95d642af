// The splitter, the SQL parser and script templates, and all that the analysis then does with the tree.
#include "support/project.h"
#include "support/target.h"

void dtplan::fuzz::exercise(std::string_view input) { plan_project({{"script.sql", std::string(input)}}); }
