!set variable_substitution=true
!define db=SHOP
!source tables.sql
