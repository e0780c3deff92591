Import Prelude.

Declare Scope statement_scope.
Infix "^" := power : statement_scope.
Notation "'If' p 'then' a 'else' b" := (ite _ p a b) (at level 200).
Open Scope statement_scope.

Section Certificate.

(* Outside the section, each theorem holds for every type of individuals that is not empty. *)
Variable individual : Type.
Variable someone : individual.

(** * Steps *)
