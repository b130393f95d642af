#pragma once

#include "catalog/index.h"

namespace dtplan::catalog {

void add_properties(Object& object, const ast::Properties& properties, const Session& session);

// CLONE and LIKE.
void copy_definition(Object& object, const Object& source);

// `index` holds the object, and follows a change of its name.
void alter(Object& object, const ast::Alter& statement, const Session& session, Index& index);

}  // namespace dtplan::catalog
