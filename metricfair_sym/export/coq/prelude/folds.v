(* Sums, products and maxima of f(high), f(high - 1), and so on, for as long as low is reached. *)

Fixpoint fold (join : R -> R -> R) (first f : R -> R) (n : nat) (high : R) : R :=
  match n with O => first high | S m => join (fold join first f m (high - 1)) (f high) end.

Definition count (low high : R) : nat := Z.to_nat (up (high - low)).

Definition sum low high f := fold Rplus (fun _ => 0) f (count low high) high.
Definition prod low high f := fold Rmult (fun _ => 1) f (count low high) high.
Definition maximum low high f := fold Rmax f f (count (low + 1) high) high.

Lemma count_empty low high : high < low -> count low high = O.
Proof.
  intros H. unfold count. destruct (archimed (high - low)).
  assert (up (high - low) < 1)%Z by (apply lt_IZR; lra). lia.
Qed.

Lemma count_last low high : low <= high -> count low high = S (count low (high - 1)).
Proof.
  intros H. unfold count. destruct (archimed (high - low)).
  assert (0 < up (high - low))%Z by (apply lt_IZR; lra).
  rewrite <- (tech_up (high - 1 - low) (up (high - low) - 1)); [lia| |]; rewrite minus_IZR; lra.
Qed.

Lemma axiom_sum_empty low high f : high < low -> sum low high f = 0.
Proof. intros. unfold sum. now rewrite count_empty. Qed.

Lemma axiom_prod_empty low high f : high < low -> prod low high f = 1.
Proof. intros. unfold prod. now rewrite count_empty. Qed.

Lemma axiom_maximum_single low high f : low = high -> maximum low high f = f high.
Proof. intros. unfold maximum. now rewrite count_empty by lra. Qed.

Lemma axiom_sum_last low high f : low <= high -> sum low high f = sum low (high - 1) f + f high.
Proof. intros. unfold sum. now rewrite count_last. Qed.

Lemma axiom_prod_last low high f : low <= high -> prod low high f = prod low (high - 1) f * f high.
Proof. intros. unfold prod. now rewrite count_last. Qed.

Lemma axiom_maximum_last low high f :
  low + 1 <= high -> maximum low high f = Rmax (maximum low (high - 1) f) (f high).
Proof. intros. unfold maximum. now rewrite count_last. Qed.

(* A recursion takes a step at n, n - 1, and so on, for as long as 1 is reached. *)

Fixpoint steps {T : Type} (base : T) (step : R -> T -> T) (k : nat) (n : R) : T :=
  match k with O => base | S m => step n (steps base step m (n - 1)) end.

Definition recursion {T : Type} (base : T) step n := steps base step (count 1 n) n.

Lemma recursion_cases {T : Type} (base : T) step n (read : T -> R) :
  (n < 1 -> read (recursion base step n) = read base) /\
  (1 <= n -> read (recursion base step n) = read (step n (recursion base step (n - 1)))).
Proof. unfold recursion. split; intros; [now rewrite count_empty | now rewrite count_last]. Qed.

#[global] Strategy 100 [sum prod maximum recursion].
