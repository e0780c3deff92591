(* The rules `identity` and `arithmetic`, by the standard library's polynomial normal form. *)

Inductive expression :=
  | Num (q : Q) | Atom (i : positive) | Neg (a : expression) | Pow (a : expression) (n : N)
  | Add (a b : expression) | Sub (a b : expression) | Mul (a b : expression).

Fixpoint value (atoms : list R) (e : expression) : R :=
  match e with
  | Num q => rational q
  | Atom i => BinList.nth 0 i atoms
  | Neg a => - value atoms a
  | Pow a n => power (value atoms a) (IZR (Z.of_N n))
  | Add a b => value atoms a + value atoms b
  | Sub a b => value atoms a - value atoms b
  | Mul a b => value atoms a * value atoms b
  end.

Fixpoint for_ring (e : expression) : PExpr Q :=
  match e with
  | Num q => PEc q
  | Atom i => PEX Q i
  | Neg a => PEopp (for_ring a)
  | Pow a n => PEpow (for_ring a) n
  | Add a b => PEadd (for_ring a) (for_ring b)
  | Sub a b => PEsub (for_ring a) (for_ring b)
  | Mul a b => PEmul (for_ring a) (for_ring b)
  end.

Lemma for_ring_value atoms e :
  value atoms e = PEeval 0 1 Rplus Rmult Rminus Ropp Q2R N.to_nat pow atoms (for_ring e).
Proof.
  induction e; simpl; try congruence; [apply rational_Q2R|].
  now rewrite power_whole, pow_powerRZ, N_nat_Z, IHe.
Qed.

(* Lowest terms are slow to reach, so only a sum of unlike fractions is brought to them. *)
Definition plus (a b : Q) : Q :=
  if Pos.eqb (Qden a) (Qden b) then Qnum a + Qnum b # Qden a else Qred (a + b).

Lemma plus_value a b : Q2R (plus a b) = Q2R a + Q2R b.
Proof.
  unfold plus. destruct (Pos.eqb_spec (Qden a) (Qden b)) as [E|_].
  - unfold Q2R; simpl. rewrite E, plus_IZR. ring.
  - rewrite <- Q2R_plus. apply Qeq_eqR, Qred_correct.
Qed.

Definition minus (a b : Q) : Q := plus a (- b).

Lemma coefficients :
  ring_morph 0 1 Rplus Rmult Rminus Ropp eq 0%Q 1%Q plus Qmult minus Qopp Qeq_bool Q2R.
Proof.
  split; intros; auto using Q2R_whole, plus_value, Q2R_mult, Q2R_opp, Qeq_eqR, Qeq_bool_eq.
  unfold minus. now rewrite plus_value, Q2R_opp.
Qed.

Definition vanishes (e : expression) : bool :=
  Peq Qeq_bool (norm_aux 0%Q 1%Q plus Qmult minus Qopp Qeq_bool (for_ring e)) (Pc 0%Q).

Lemma vanishes_value atoms e : vanishes e = true -> value atoms e = 0.
Proof.
  intros H. pose (ext := Eq_ext Rplus Rmult Ropp).
  rewrite for_ring_value,
    (norm_aux_spec (Eqsth R) ext (Rth_ARth (Eqsth R) ext RTheory) coefficients R_power_theory).
  rewrite (Peq_ok (Eqsth R) ext coefficients _ _ H atoms). apply Q2R_whole.
Qed.

Lemma identity atoms a b : vanishes (Sub a b) = true -> value atoms a = value atoms b.
Proof. intros H. apply (vanishes_value atoms) in H. simpl in H. lra. Qed.

Inductive fact :=
  Le (a b : expression) | Lt (a b : expression) | Eq (a b : expression) | Ne (a b : expression).

Definition holds atoms (f : fact) : Prop :=
  match f with
  | Le a b => value atoms a <= value atoms b
  | Lt a b => value atoms a < value atoms b
  | Eq a b => value atoms a = value atoms b
  | Ne a b => value atoms a <> value atoms b
  end.

Fixpoint absurd atoms (facts : list fact) : Prop :=
  match facts with nil => False | f :: rest => holds atoms f -> absurd atoms rest end.

Inductive sign := Zero | Positive | Nonnegative | Any.

Definition has_sign (s : sign) (x : R) : Prop :=
  match s with Zero => x = 0 | Positive => 0 < x | Nonnegative => 0 <= x | Any => True end.

Inductive witness :=
  | Given (i : nat) | Weight (q : Q) | Square (e : expression) | Multiplier (e : expression)
  | Times (a b : witness) | Plus (a b : witness).

Fixpoint signed (facts : list fact) (w : witness) : sign * expression :=
  match w with
  | Given i =>
      match nth_error facts i with
      | Some (Le a b) => (Nonnegative, Sub b a)
      | Some (Lt a b) => (Positive, Sub b a)
      | Some (Eq a b) => (Zero, Sub b a)
      | Some (Ne a b) => (Positive, Mul (Sub b a) (Sub b a))
      | None => (Any, Num 0)
      end
  | Weight q => (if Qle_bool q 0 then Any else Positive, Num q)
  | Square e => (Nonnegative, Mul e e)
  | Multiplier e => (Any, e)
  | Times a b =>
      let (s, x) := signed facts a in let (t, y) := signed facts b in
      (match s, t with
       | Zero, _ | _, Zero => Zero | Any, _ | _, Any => Any
       | Positive, Positive => Positive | _, _ => Nonnegative
       end, Mul x y)
  | Plus a b =>
      let (s, x) := signed facts a in let (t, y) := signed facts b in
      (match s, t with
       | Any, _ | _, Any => Any | Positive, _ | _, Positive => Positive | _, _ => Nonnegative
       end, Add x y)
  end.

Lemma signed_value atoms facts w : Forall (holds atoms) facts ->
  has_sign (fst (signed facts w)) (value atoms (snd (signed facts w))).
Proof.
  intros H. rewrite Forall_forall in H. induction w; simpl; trivial.
  - destruct (nth_error facts i) as [f|] eqn:E; [|exact I].
    apply nth_error_In, H in E. destruct f; simpl in *; try lra. apply Rsqr_pos_lt. lra.
  - destruct (Qle_bool q 0) eqn:E; [exact I|].
    apply not_at_most in E. rewrite Q2R_whole in E. simpl. now rewrite rational_Q2R.
  - apply Rle_0_sqr.
  - destruct (signed facts w1) as [[] x], (signed facts w2) as [[] y]; simpl in *; trivial; nra.
  - destruct (signed facts w1) as [[] x], (signed facts w2) as [[] y]; simpl in *; trivial; lra.
Qed.

Definition refutes (facts : list fact) (w : witness) : bool :=
  match signed facts w with (Positive, e) => vanishes e | _ => false end.

Lemma arithmetic atoms facts w : refutes facts w = true -> absurd atoms facts.
Proof.
  unfold refutes. intros H. assert (N : ~ Forall (holds atoms) facts).
  { intros F. apply (signed_value atoms facts w) in F.
    destruct (signed facts w) as [[] e]; try discriminate.
    apply (vanishes_value atoms) in H. simpl in F. lra. }
  clear H. induction facts; simpl; auto.
Qed.

Ltac by_identity atoms a b :=
  exact_no_check (identity atoms a b (eq_refl true <: vanishes (Sub a b) = true)).

Ltac by_arithmetic atoms facts w :=
  exact_no_check (arithmetic atoms facts w (eq_refl true <: refutes facts w = true)).
