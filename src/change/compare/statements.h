#pragma once

#include "change/compare/deployment.h"

// Which definitions a deployment runs, for objects of every kind.
namespace dtplan::change {

// The old side's version of an object of the new side. Null if it is new.
const Object* origin_of(const Deployment& deployment, const Object& object);

// Whether the deployment runs the statement that defines the object.
bool is_run(const Deployment& deployment, const Object& object);

// Whether the object already exists, and the deployment neither replaces it nor changes its query.
bool is_kept(const Deployment& deployment, const Object& object);

// Loose files are often run whole, and then even an unchanged CREATE OR REPLACE recreates its object.
bool may_be_remade(const Object& object);

}  // namespace dtplan::change
