// Snowflake SQL, one statement at a time. It must parse in SLL mode, so a test fails on any ambiguity.
parser grammar SnowflakeParser;

options { tokenVocab = SnowflakeLexer; }

import Definitions, Commands, Changes, Queries, Expressions, Names;

statement: (created=create | altered=alter | dropped=drop | used=use | assigned=assignment) EOF;

// The text of a SQL function.
queryBody: body=query EOF;

expressionBody: result=expression EOF;

use: USE (kind=(DATABASE | SCHEMA | WAREHOUSE))? (name=objectName | text=(STRING | VARIABLE));

assignment: SET (name=word | names=wordList) EQ given=expression;
