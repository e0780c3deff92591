(* Written by metricfair. Check it with coqc; it needs only the standard library.

   The definitions and theorems to read are at the end, under "Statements". Before them come a
   prelude, which defines [whole], [If], [^], [sum], [prod], [maximum] and [root] as far as they
   are used, and the steps of the proofs.

   Coq's functions are total. So where an expression needs a condition to have a value, as a
   quotient does, a theorem states it: as a premise for an assumption, and as part of the
   conclusion for the claim. *)

From Coq Require Import List QArith Qreals Ring_polynom Reals Ranalysis5 Lia Lra.
From Coq Require Import ClassicalEpsilon FunctionalExtensionality.
Unset Lia Cache.
Unset Nra Cache.
Open Scope R_scope.
