(* Whole numbers, powers and conditionals, and the kernel's axioms about them as lemmas. *)

Definition whole (x : R) : Prop := exists n : Z, x = IZR n.

Definition ite (T : Type) (p : Prop) (a b : T) : T :=
  if excluded_middle_informative p then a else b.

(* The exponent is real. Where the power has no value, as at (-1)^(1/2), this gives 0. *)
Definition power (x y : R) : R :=
  ite R (whole y) (powerRZ x (up y - 1)) (ite R (0 < x) (Rpower x y) 0).

Lemma ite_yes T (p : Prop) a b : p -> ite T p a b = a.
Proof. unfold ite; destruct excluded_middle_informative; tauto. Qed.

Lemma ite_no T (p : Prop) a b : ~ p -> ite T p a b = b.
Proof. unfold ite; destruct excluded_middle_informative; tauto. Qed.

Lemma branch T (p : Prop) a b : (p -> ite T p a b = a) /\ (p \/ ite T p a b = b).
Proof. split; [apply ite_yes|]. destruct (classic p); auto using ite_no. Qed.

Lemma replace T (P : T -> Prop) a b : a = b -> P a -> P b.
Proof. intros ->; trivial. Qed.

Lemma transport (p q : Prop) : p = q -> p -> q.
Proof. intros ->; trivial. Qed.

Lemma transport_back (p q : Prop) : p = q -> q -> p.
Proof. intros ->; trivial. Qed.

Lemma whole_num n : whole (IZR n).
Proof. now exists n. Qed.

Lemma whole_add a b : whole a -> whole b -> whole (a + b).
Proof. intros [m ->] [n ->]. rewrite <- plus_IZR. apply whole_num. Qed.

Lemma whole_mul a b : whole a -> whole b -> whole (a * b).
Proof. intros [m ->] [n ->]. rewrite <- mult_IZR. apply whole_num. Qed.

Lemma power_whole x n : power x (IZR n) = powerRZ x n.
Proof.
  unfold power. rewrite ite_yes by apply whole_num. f_equal.
  rewrite <- (tech_up (IZR n) (n + 1)); [lia| |]; rewrite plus_IZR; lra.
Qed.

Lemma power_negative x n : power x (IZR (Zneg n)) = power (1 / x) (IZR (Zpos n)).
Proof. rewrite !power_whole. simpl. unfold Rdiv. now rewrite Rmult_1_l, pow_inv. Qed.

Lemma div_split a b : a / b = a * (1 / b).
Proof. unfold Rdiv; ring. Qed.

Lemma div_constant a b c : b * c = 1 -> a / b = a * c.
Proof. intros H. assert (b <> 0) by nra. rewrite div_split, <- H. now field. Qed.

Lemma axiom_inverse x : x <> 0 -> x * (1 / x) = 1.
Proof. intros; now field. Qed.

Lemma axiom_abs x : Rabs x = Rmax (- x) x.
Proof. unfold Rabs, Rmax. destruct Rcase_abs, Rle_dec; lra. Qed.

Lemma axiom_max x y : Rmax x y = ite R (x <= y) y x.
Proof. unfold Rmax. destruct Rle_dec; [now rewrite ite_yes|now rewrite ite_no]. Qed.

Lemma axiom_min x y : Rmin x y = ite R (x <= y) x y.
Proof. unfold Rmin. destruct Rle_dec; [now rewrite ite_yes|now rewrite ite_no]. Qed.

Lemma axiom_sqrt x : 0 <= x -> 0 <= sqrt x /\ sqrt x * sqrt x = x.
Proof. auto using sqrt_pos, sqrt_sqrt. Qed.

Definition axiom_exp_of_sum := exp_plus.
Definition axiom_exp_tangent := exp_ineq1_le.
Definition axiom_exp_of_log := exp_ln.

Lemma axiom_power_of_positive x y : 0 < x -> power x y = exp (y * ln x).
Proof.
  intros H. destruct (classic (whole y)) as [[n ->]|N].
  - rewrite power_whole. now apply powerRZ_Rpower.
  - unfold power. now rewrite ite_no, ite_yes.
Qed.

Lemma axiom_power_of_zero y : 0 < y -> power 0 y = 0.
Proof.
  intros H. destruct (classic (whole y)) as [[n ->]|N].
  - rewrite power_whole. apply lt_IZR in H. destruct n; try lia. apply pow_i. lia.
  - unfold power. rewrite !ite_no; trivial; lra.
Qed.

Lemma axiom_power_next x n : whole n -> 0 <= n \/ x <> 0 -> power x (n + 1) = power x n * x.
Proof.
  intros [k ->] H. rewrite <- plus_IZR, !power_whole. destruct H as [H|H].
  - apply le_IZR, IZN in H as [m ->].
    replace (Z.of_nat m + 1)%Z with (Z.of_nat (S m)) by lia. rewrite <- !pow_powerRZ. simpl; ring.
  - rewrite powerRZ_add by trivial. simpl; ring.
Qed.

Lemma axiom_discrete x : whole x -> 0 < x -> 1 <= x.
Proof. intros [n ->] H. apply lt_IZR in H. apply IZR_le. lia. Qed.

Lemma axiom_archimedes x : exists n, whole n /\ x <= n.
Proof. exists (IZR (up x)). split; [apply whole_num|]. destruct (archimed x); lra. Qed.

Lemma axiom_induction (P : R -> Prop) x :
  P 0 -> (forall n, whole n /\ 0 <= n -> P n -> P (n + 1)) -> whole x /\ 0 <= x -> P x.
Proof.
  intros base step [[k ->] H]. apply le_IZR in H. pattern k. apply natlike_ind; trivial.
  intros n L Pn. rewrite succ_IZR. auto using whole_num, IZR_le.
Qed.

Definition rational (q : Q) : R :=
  match Qden q with xH => IZR (Qnum q) | d => IZR (Qnum q) / IZR (Zpos d) end.

Lemma rational_Q2R q : rational q = Q2R q.
Proof. destruct q as [n [d|d|]]; trivial. unfold rational, Q2R; simpl; field. Qed.

Lemma Q2R_whole n : Q2R (n # 1) = IZR n.
Proof. now rewrite <- rational_Q2R. Qed.

Lemma at_most a b : Qle_bool a b = true -> Q2R a <= Q2R b.
Proof. intros H. now apply Qle_Rle, Qle_bool_iff. Qed.

Lemma not_at_most a b : Qle_bool a b = false -> Q2R b < Q2R a.
Proof. intros H. apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff. congruence. Qed.

(* When Coq compares two terms, it unfolds these last. *)
#[global] Strategy 100 [whole ite power IZR Rminus Rdiv Rle exp ln sqrt Rabs Rmin Rmax not all].
