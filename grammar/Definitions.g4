// DDL. Options are `key = value` lists that are checked after parsing, so a new one is no syntax error.
parser grammar Definitions;

create
  : head=createHead
    ( clauses+=clause*
      ( AS body=query
      | REPLICA_OF objectName option*
      | custom=REFRESH_USING LPAREN refresh=write RPAREN
      | on=ON sourceAdjective=IDENTIFIER? sourceKind=(TABLE | VIEW | IDENTIFIER) source=objectName  // a stream
        (moment=timeTravel | settings+=option | COMMA | COPY IDENTIFIER)*
      )?
    | AS signature=parameters IDENTIFIER dataType ARROW condition=expression option*  // a policy
    )
  ;

// A rule of its own, since a function's parameters look like a table's columns.
createFunction: head=createHead signature=parameters traits+=functionTrait* (AS body=anything)? EOF;

createHead
  : (CREATE | DEFINE) (OR replacing=(REPLACE | ALTER))? modifiers+=(IDENTIFIER | RECURSIVE)* objectKind
    unlessExists=IF_NOT_EXISTS? name=objectName unlessExists=IF_NOT_EXISTS?
  ;

clause
  : setting=option
  | flag=IDENTIFIER
  | COMMA
  | WITH
  | LPAREN elements+=tableElement (COMMA elements+=tableElement)* COMMA? RPAREN
  | attached=policy
  | (TAG | CONTACT | USING_TEMPLATE | TABLE_LIST | START AT) group
  | METRIC_FUNCTION (group | objectName ON group)
  | COMMENT STRING
  | (CLUSTER_BY | PARTITION BY) (IDENTIFIER? LPAREN expressions RPAREN | IDENTIFIER)
  | TAG objectName EQ optionValue
  | COPY IDENTIFIER
  | IGNORE
  | INCLUDE
  | frozen=FROZEN_WHERE (LPAREN condition=expression RPAREN | nested=subquery)
  | copy=(CLONE | LIKE | BACKFILL_FROM) source=objectName moment=timeTravel?
  | EXECUTE_AS_USER (word | STRING) (SECONDARY_ROLES (ALL | word))?
  | restore=FROM (IDENTIFIER | DATABASE) (SET | OF)? (objectName | STRING) (IDENTIFIER STRING | AS? IDENTIFIER? WHERE anything)?
  ;

option: key=word (DOT word)* EQ given=optionValue;

optionValue: DASH? NUMBER | STRING | VARIABLE | STAGE | TRUE_ | FALSE_ | NULL_ | ALL | ON | name=objectName | group;

// GET_DDL writes `#unknown_policy` for one that the role may not see.
policy
  : kind=(MASKING_POLICY | ROW_ACCESS_POLICY | PROJECTION_POLICY | AGGREGATION_POLICY | OTHER_POLICY)
    OTHER? name=objectName ((ON | USING | POLICY_KEYS) wordList)?
  ;

tableElement: key=constraint | name=word traits+=trait*;

constraint: (CONSTRAINT word)? kind=(PRIMARY_KEY | FOREIGN_KEY | UNIQUE | CHECK) traits+=trait*;

// A column's type, default, comment and the like. Only a few of them bear on a refresh. None starts with a dot:
// where a dot could follow a name, every name in the grammar would cost lookahead.
trait
  : policyKind=(MASKING_POLICY | PROJECTION_POLICY) policyName=objectName
  | UNSET (MASKING_POLICY | PROJECTION_POLICY)
  | (bracketed=group | ~(COMMA | DOT | LPAREN | QUERY_LPAREN | RPAREN | MASKING_POLICY | PROJECTION_POLICY)) DOT*
  ;

group: (LPAREN | QUERY_LPAREN) (group | items+=~(LPAREN | QUERY_LPAREN | RPAREN))* RPAREN;

parameters: LPAREN (items+=parameter (COMMA items+=parameter)*)? RPAREN;

parameter: ~(COMMA | LPAREN | QUERY_LPAREN | RPAREN) traits+=trait*;

functionTrait: group | ~(AS | LPAREN | QUERY_LPAREN | RPAREN);

alter
  : ALTER modifiers+=IDENTIFIER* kind=objectKind guard=IF_EXISTS? name=objectName group? action=alteration
  ;

objectKind
  : TABLE | VIEW | FUNCTION | WAREHOUSE | DATABASE | SCHEMA | STREAM | MASKING_POLICY | ROW_ACCESS_POLICY | OTHER_POLICY
  ;

alteration
  : (RENAME TO | SWAP_WITH) target=objectName
  | RENAME COLUMN? from=word TO to=word
  | SET (clauses+=clause+ | IDENTIFIER ARROW condition=expression)
  | UNSET unset=anything
  | ADD (attached+=policy (COMMA ADD attached+=policy)* | added+=addition (COMMA added+=addition)* | LPAREN added+=addition (COMMA added+=addition)* RPAREN)
  | DROP removed=removal (COMMA ADD attached+=policy)*
  | (ALTER | MODIFY) (changed+=columnChange (COMMA changed+=columnChange)* | LPAREN changed+=columnChange (COMMA changed+=columnChange)* RPAREN)
  | IDENTIFIER anything?
  | SET CONTACT word anything
  | ((ADD | DROP | MODIFY) (METRIC_FUNCTION | SEARCH_OPTIMIZATION | TABLE_LIST) | RENAME CONSTRAINT | CLUSTER_BY | COMMA) anything?
  ;

addition: COLUMN? guard=IF_NOT_EXISTS? element=tableElement;

removal
  : COLUMN? guard=IF_EXISTS? columns+=word (COMMA COLUMN? guard=IF_EXISTS? columns+=word)*
  | kind=ROW_ACCESS_POLICY name=objectName
  | kind=(ALL | PRIMARY_KEY | CONSTRAINT | FOREIGN_KEY | UNIQUE | OTHER_POLICY) trait*
  | IDENTIFIER IDENTIFIER
  ;

columnChange
  : (ALTER | MODIFY)? COLUMN? name=word traits+=trait*
  | key=(PRIMARY_KEY | CONSTRAINT | UNIQUE | FOREIGN_KEY) traits+=trait*
  | word DOT+ trait+  // a further tag of the column before
  ;

drop: (DROP | UNDROP) modifiers+=IDENTIFIER* kind=objectKind guard=IF_EXISTS? name=objectName signature=parameters? IDENTIFIER?;

anything: (items+=~SEMICOLON | SEMICOLON)+;
