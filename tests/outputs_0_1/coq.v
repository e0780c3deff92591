(* Written by metricfair. Check it with coqc; it needs only the standard library.

   The definitions and theorems to read are at the end, under "Statements". Before them come a
   prelude, which defines [whole], [If], [^], [sum], [prod], [maximum] and [root] as far as they
   are used, and the steps of the proofs.
