; The `arithmetic` and `identity` steps of a certificate. Each problem denies one step, and is
; unsatisfiable. Whatever is not a polynomial is an unknown, as it is for the kernel.

; 1: step 1 (arithmetic) of square
(set-logic QF_NRA)
(set-info :status unsat)
(declare-const x0 Real) ; x
(assert (< (* x0 x0) 0.0))
(check-sat)
(reset)
