#pragma once

#include "catalog/index.h"

namespace dtplan::catalog {

void add_properties(Object& object, const ast::Properties& properties, const Session& session);

// CLONE and LIKE.
void copy_definition(Object& object, const Object& source);

// Any ALTER but one that changes a name.
void alter(Object& object, const ast::Alter& statement, const Session& session);

// Both update `index`. `rename` returns the object that had the new name, if any.
Object* rename(Object& object, const ast::ObjectName& to, const Session& session, Index& index);
void swap_names(Object& one, Object& other, Index& index);

}  // namespace dtplan::catalog
