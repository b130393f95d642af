// Snowflake SQL, one statement at a time. It must parse in SLL mode, so a test fails on any ambiguity.
parser grammar SnowflakeParser;

options { tokenVocab = SnowflakeLexer; contextSuperClass = TreeNode; }

import Definitions, Commands, Changes, Queries, Expressions, Names;

@parser::postinclude {#include "tree_node.h"}

statement: (created=create | altered=alter | dropped=drop | used=use | assigned=assignment) EOF;

// The text of a SQL function.
queryBody: body=query EOF;

expressionBody: result=expression EOF;

use: USE (kind=(DATABASE | SCHEMA | WAREHOUSE))? (name=objectName | text=(STRING | VARIABLE));

assignment: SET (name=word | names=wordList) EQ given=expression;
