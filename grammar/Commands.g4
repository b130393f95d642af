// Tasks, procedures, stages, file formats and pipes. Each rule starts after the words that name the kind of object, and
// ends before WHEN and AS: a condition is parsed as an expression, and a body statement by statement.
parser grammar Commands;

commandHead: guard=(IF_EXISTS | IF_NOT_EXISTS)? name=objectName guard=IF_NOT_EXISTS? signature=parameters?;

command: head=commandHead parts+=commandPart* (UNSET unset=anything | SET (TAG | CONTACT) word anything)? EOF;

commandPart
  : COMMA? setting=option
  | AFTER parents+=parent (COMMA parents+=parent)*
  | (CLONE | RENAME TO) other=objectName timeTravel?
  | user=EXECUTE_AS_USER (word | STRING) (SECONDARY_ROLES (ALL | word))?
  | (TAG | CONTACT) group
  | COMMENT STRING
  | flag=IDENTIFIER bracketed=group?
  | flag=(ADD | SET | MODIFY | WITH | COPY | INCLUDE)
  ;

parent: name=objectName | STRING;
