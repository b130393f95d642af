// Snowflake SQL, one statement at a time. It must parse in SLL mode, so a test fails on any ambiguity.
parser grammar SnowflakeParser;

options { tokenVocab = SnowflakeLexer; }

import Definitions, Queries, Expressions, Names;

statement: (created=create | altered=alter | dropped=drop | used=use | assigned=assignment) EOF;

// The text of a SQL function.
queryBody: body=query EOF;

expressionBody: result=expression EOF;

use: USE (kind=(DATABASE | SCHEMA | WAREHOUSE))? (name=objectName | text=(STRING | VARIABLE));

assignment: SET (name=word | names=wordList) EQ given=expression;

// As much of a DML statement as names its target.
writeHead
  : ( INSERT overwrite=OVERWRITE? INTO | UPDATE | DELETE FROM | (MERGE | COPY) INTO | TRUNCATE TABLE? IF_EXISTS?)
    target=objectName
  ;

// The body of a custom incremental table.
write
  : INSERT OVERWRITE? INTO target=objectName (AS word)? wordList? (DELETING WHERE term)? body=query
  | MERGE INTO target=objectName (AS word | bareTableAlias)? USING source=tableReference ON expression mergeClause+
  ;

mergeClause
  : WHEN NOT? MATCHED (AND expression)? THEN
    ( DELETE
    | UPDATE (ALL BY IDENTIFIER | SET objectName EQ expression (COMMA objectName EQ expression)*)
    | INSERT (ALL BY IDENTIFIER | wordList? VALUES valuesRow)
    )
  ;
