Import Prelude.

(* From here on the exponent of [^] is a real number. *)
#[local] Set Warnings "-notation-overridden".
#[local] Infix "^" := power : R_scope.
Notation "'If' p 'then' a 'else' b" := (ite _ p a b) (at level 200).

Section Certificate.

(* Outside the section, each theorem holds for every type of individuals that is not empty. *)
Variable individual : Type.
Variable someone : individual.

(** * Steps *)
