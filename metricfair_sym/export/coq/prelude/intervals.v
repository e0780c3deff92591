(* The rule `interval`. A term comes with the kernel's enclosures, and each is checked exactly. *)

Definition range : Type := Q * Q.
Definition inside (x : R) (i : range) : Prop := Q2R (fst i) <= x <= Q2R (snd i).
Definition encloses (x : R) (o : option range) : Prop := forall i, o = Some i -> inside x i.

Definition provided (test : bool) (i : range) := if test then Some i else None.

Definition bind (o : option range) (next : range -> option range) :=
  match o with Some i => next i | None => None end.

Lemma provided_encloses x test i : (test = true -> inside x i) -> encloses x (provided test i).
Proof. destruct test; intros H j [= <-]; auto. Qed.

Lemma some_encloses x i : inside x i -> encloses x (Some i).
Proof. now intros H j [= <-]. Qed.

Lemma bind_encloses x y o next :
  encloses x o -> (forall i, inside x i -> encloses y (next i)) -> encloses y (bind o next).
Proof. destruct o; simpl; [auto|discriminate]. Qed.

Definition lesser a b := if Qle_bool a b then a else b.
Definition greater a b := if Qle_bool a b then b else a.

Lemma lesser_value a b : Q2R (lesser a b) = Rmin (Q2R a) (Q2R b).
Proof.
  unfold lesser, Rmin.
  destruct Qle_bool eqn:E; [apply at_most in E|apply not_at_most in E]; destruct Rle_dec; lra.
Qed.

Lemma greater_value a b : Q2R (greater a b) = Rmax (Q2R a) (Q2R b).
Proof.
  unfold greater, Rmax.
  destruct Qle_bool eqn:E; [apply at_most in E|apply not_at_most in E]; destruct Rle_dec; lra.
Qed.

#[local] Hint Rewrite lesser_value greater_value Q2R_plus Q2R_mult Q2R_opp Q2R_whole : reals.

Ltac to_reals :=
  unfold inside in *; cbn [fst snd] in *;
  repeat match goal with
  | H : (_ && _)%bool = true |- _ => apply andb_prop in H as [? ?]
  | H : (_ || _)%bool = true |- _ => apply orb_prop in H as [?|?]
  | H : negb _ = true |- _ => apply Bool.negb_true_iff, not_at_most in H
  | H : Qle_bool _ _ = true |- _ => apply at_most in H
  end; autorewrite with reals in *.

Ltac by_cases := unfold Rabs, Rmin, Rmax; repeat destruct Rcase_abs; repeat destruct Rle_dec; lra.

Definition widen (h i : range) := provided (Qle_bool (fst h) (fst i) && Qle_bool (snd i) (snd h)) h.

Lemma widen_encloses x h i : inside x i -> encloses x (widen h i).
Proof. intros. apply provided_encloses. intros. to_reals. lra. Qed.

Definition scaled (c : Q) (j : range) : range :=
  if Qle_bool 0 c then (c * fst j, c * snd j)%Q else (c * snd j, c * fst j)%Q.

Lemma scaled_inside c y j : inside y j -> inside (Q2R c * y) (scaled c j).
Proof.
  intros. unfold scaled. destruct Qle_bool eqn:E; [|apply not_at_most in E]; to_reals; nra.
Qed.

Definition times (i j : range) : range :=
  let a := scaled (fst i) j in let b := scaled (snd i) j in
  (lesser (fst a) (fst b), greater (snd a) (snd b)).

Lemma times_inside x y i j : inside x i -> inside y j -> inside (x * y) (times i j).
Proof.
  intros X Y. pose proof (scaled_inside (fst i) y j Y). pose proof (scaled_inside (snd i) y j Y).
  unfold times. to_reals. unfold Rmin, Rmax. destruct (Rle_dec 0 y); do 2 destruct Rle_dec; nra.
Qed.

Definition magnitude (i : range) : range :=
  (greater (greater (fst i) (- snd i)) 0, greater (- fst i) (snd i)).

Lemma magnitude_inside x i : inside x i -> inside (Rabs x) (magnitude i).
Proof.
  intros. unfold magnitude. to_reals. split.
  - repeat apply Rmax_lub; by_cases.
  - by_cases.
Qed.

Definition inverse (i : range) :=
  provided (negb (Qle_bool (fst i) 0) || negb (Qle_bool 0 (snd i))) (/ snd i, / fst i)%Q.

Lemma inverse_encloses x i : inside x i -> encloses (/ x) (inverse i).
Proof.
  assert (inv : forall q, Q2R q <> 0 -> Q2R (/ q) = / Q2R q).
  { intros q N. apply Q2R_inv. intros E. apply Qeq_eqR in E. now rewrite Q2R_whole in E. }
  intros. apply provided_encloses. intros. to_reals; rewrite !inv by lra.
  - split; apply Rinv_le_contravar; lra.
  - split; apply Ropp_le_cancel; rewrite <- !Rinv_opp; apply Rinv_le_contravar; lra.
Qed.

Definition squared (i : range) := times (magnitude i) (magnitude i).

Lemma squared_inside x i : inside x i -> inside (x * x) (squared i).
Proof.
  intros. replace (x * x) with (Rabs x * Rabs x) by by_cases.
  now apply times_inside; apply magnitude_inside.
Qed.

Fixpoint raised (i : range) (n : positive) (hints : list range) : option range :=
  match n with
  | xH => Some i
  | xO m => bind (raised i m (tl hints)) (fun j => widen (hd i hints) (squared j))
  | xI m => bind (raised i m (tl hints)) (fun j => widen (hd i hints) (times i (squared j)))
  end.

Lemma raised_encloses x i n hints : inside x i -> encloses (x ^ Pos.to_nat n) (raised i n hints).
Proof.
  intros X. revert hints. induction n; intros; cbn [raised].
  3: { apply some_encloses. now rewrite pow_1. }
  all: eapply bind_encloses; [apply IHn|]; intros; apply widen_encloses.
  all: rewrite ?Pos2Nat.inj_xI, ?Pos2Nat.inj_xO; simpl; rewrite Nat.add_0_r, pow_add.
  all: auto using times_inside, squared_inside.
Qed.

(* From 1 + x/2^k <= exp(x/2^k) by k squarings, in units of 2^-bits. *)
Fixpoint under_exp (bits : Z) (k : nat) (x : Q) : Z :=
  match k with
  | O => Z.max 0 (Z.shiftl 1 bits + Z.shiftl (Qnum x) bits / Zpos (Qden x))
  | S m => Z.shiftr (Z.square (under_exp bits m (Qnum x # xO (Qden x)))) bits
  end.

Lemma floor_below a b : (0 < b)%Z -> IZR (a / b) * IZR b <= IZR a.
Proof. intros. rewrite <- mult_IZR, Z.mul_comm. now apply IZR_le, Z.mul_div_le. Qed.

Lemma under_exp_value bits k x :
  0 <= IZR (under_exp (Zpos bits) k x) <= exp (Q2R x) * IZR (2 ^ Zpos bits).
Proof.
  assert (U : (0 < 2 ^ Zpos bits)%Z) by (apply Z.pow_pos_nonneg; lia).
  pose proof (IZR_lt _ _ U). revert x. induction k; intros [n d]; cbn [under_exp Qnum Qden].
  all: assert (0 < IZR (Zpos d)) by (now apply IZR_lt).
  - rewrite !Z.shiftl_mul_pow2, Z.mul_1_l by lia. set (u := (2 ^ Zpos bits)%Z) in *.
    split; [apply IZR_le; lia|]. pose proof (exp_pos (Q2R (n # d))).
    apply Z.max_case; [nra|]. rewrite plus_IZR. pose proof (exp_ineq1_le (Q2R (n # d))).
    enough (IZR (n * u / Zpos d) <= Q2R (n # d) * IZR u) by nra.
    apply Rmult_le_reg_r with (IZR (Zpos d)); trivial. eapply Rle_trans; [now apply floor_below|].
    right. rewrite mult_IZR. unfold Q2R; cbn [Qnum Qden]. field; lra.
  - rewrite Z.shiftr_div_pow2, Z.square_spec by lia. specialize (IHk (n # xO d)).
    set (u := (2 ^ Zpos bits)%Z) in *. set (z := under_exp _ _ _) in *.
    split; [apply IZR_le, Z.div_pos; trivial; apply Z.square_nonneg|].
    replace (Q2R (n # d)) with (Q2R (n # xO d) + Q2R (n # xO d)).
    2: { unfold Q2R; cbn [Qnum Qden]. rewrite Pos2Z.inj_xO, mult_IZR. field; lra. }
    apply Rmult_le_reg_r with (IZR u); trivial. eapply Rle_trans; [now apply floor_below|].
    rewrite mult_IZR, exp_plus. nra.
Qed.

Definition effort : Type := positive * N.

Definition below_exp (e : effort) (q x : Q) : bool :=
  Qle_bool (q * (Z.shiftl 1 (Zpos (fst e)) # 1)) (under_exp (Zpos (fst e)) (N.to_nat (snd e)) x # 1).

Lemma below_exp_value e q x : below_exp e q x = true -> Q2R q <= exp (Q2R x).
Proof.
  unfold below_exp. rewrite Z.shiftl_1_l. intros. to_reals.
  pose proof (under_exp_value (fst e) (N.to_nat (snd e)) x).
  assert (0 < IZR (2 ^ Zpos (fst e))) by (apply IZR_lt, Z.pow_pos_nonneg; lia). nra.
Qed.

Definition above_exp (e : effort) (q x : Q) : bool :=
  negb (Qle_bool q 0) && below_exp e (/ q) (- x).

Lemma above_exp_value e q x : above_exp e q x = true -> exp (Q2R x) <= Q2R q.
Proof.
  unfold above_exp. intros [P H]%andb_prop. apply below_exp_value in H. to_reals.
  rewrite Q2R_inv, exp_Ropp in H by (intros E%Qeq_eqR; rewrite Q2R_whole in E; lra).
  apply Rinv_le_contravar in H; [now rewrite !Rinv_inv in H|now apply Rinv_0_lt_compat].
Qed.

Lemma exp_keeps_order x y : x <= y <-> exp x <= exp y.
Proof.
  split; intros H; apply Rnot_lt_le; intros L; [apply exp_lt_inv in L|apply exp_increasing in L]; lra.
Qed.

Definition exponential e (h i : range) :=
  provided (below_exp e (fst h) (fst i) && above_exp e (snd h) (snd i)) h.

Lemma exponential_encloses e h x i : inside x i -> encloses (exp x) (exponential e h i).
Proof.
  intros [A%exp_keeps_order B%exp_keeps_order]. apply provided_encloses.
  intros [L%below_exp_value H%above_exp_value]%andb_prop. split; lra.
Qed.

Definition logarithm e (h i : range) :=
  provided (above_exp e (fst i) (fst h) && below_exp e (snd i) (snd h)) h.

Lemma logarithm_positive e h x i j : inside x i -> logarithm e h i = Some j -> 0 < x.
Proof.
  unfold logarithm. intros [A _]. destruct above_exp eqn:E; [|discriminate].
  apply above_exp_value in E. pose proof (exp_pos (Q2R (fst h))). lra.
Qed.

Lemma logarithm_encloses e h x i : inside x i -> encloses (ln x) (logarithm e h i).
Proof.
  intros [A B]. apply provided_encloses. intros [L%above_exp_value H%below_exp_value]%andb_prop.
  pose proof (exp_pos (Q2R (fst h))). split; apply exp_keeps_order; rewrite exp_ln; lra.
Qed.

Definition square_root (h i : range) :=
  provided (Qle_bool (fst h * fst h) (fst i) && Qle_bool (snd i) (snd h * snd h)
            && Qle_bool 0 (snd h)) h.

Lemma square_root_encloses h x i : inside x i -> encloses (sqrt x) (square_root h i).
Proof.
  intros. apply provided_encloses. intros. to_reals. destruct (axiom_sqrt x); [nra|split; nra].
Qed.

Inductive boxed :=
  | BNum (q : Q) | BGiven (n : nat) | BWiden (h : range) (a : boxed)
  | BNeg (a : boxed) | BInv (a : boxed) | BAbs (a : boxed)
  | BAdd (a b : boxed) | BMul (a b : boxed) | BMin (a b : boxed) | BMax (a b : boxed)
  | BExp (e : effort) (h : range) (a : boxed) | BLog (e : effort) (h : range) (a : boxed)
  | BSqrt (h : range) (a : boxed) | BWholePower (hints : list range) (a : boxed) (n : Z)
  | BPower (e : effort) (h : range) (e' : effort) (h' : range) (a b : boxed).

Section Boxes.
  Variables (atoms : list R) (ranges : list range).

  Fixpoint unboxed (t : boxed) : R :=
    match t with
    | BNum q => rational q
    | BGiven n => List.nth n atoms 0
    | BWiden _ a => unboxed a
    | BNeg a => - unboxed a
    | BInv a => / unboxed a
    | BAbs a => Rabs (unboxed a)
    | BAdd a b => unboxed a + unboxed b
    | BMul a b => unboxed a * unboxed b
    | BMin a b => Rmin (unboxed a) (unboxed b)
    | BMax a b => Rmax (unboxed a) (unboxed b)
    | BExp _ _ a => exp (unboxed a)
    | BLog _ _ a => ln (unboxed a)
    | BSqrt _ a => sqrt (unboxed a)
    | BWholePower _ a n => power (unboxed a) (IZR n)
    | BPower _ _ _ _ a b => power (unboxed a) (unboxed b)
    end.

  Fixpoint enclose (t : boxed) : option range :=
    let both a b join := bind (enclose a) (fun i => bind (enclose b) (fun j => Some (join i j))) in
    match t with
    | BNum q => Some (q, q)
    | BGiven n => nth_error ranges n
    | BWiden h a => bind (enclose a) (widen h)
    | BNeg a => bind (enclose a) (fun i => Some (- snd i, - fst i)%Q)
    | BInv a => bind (enclose a) inverse
    | BAbs a => bind (enclose a) (fun i => Some (magnitude i))
    | BAdd a b => both a b (fun i j => (fst i + fst j, snd i + snd j)%Q)
    | BMul a b => both a b times
    | BMin a b => both a b (fun i j => (lesser (fst i) (fst j), lesser (snd i) (snd j)))
    | BMax a b => both a b (fun i j => (greater (fst i) (fst j), greater (snd i) (snd j)))
    | BExp e h a => bind (enclose a) (exponential e h)
    | BLog e h a => bind (enclose a) (logarithm e h)
    | BSqrt h a => bind (enclose a) (square_root h)
    | BWholePower _ a Z0 => Some (1, 1)%Q
    | BWholePower hints a (Zpos n) => bind (enclose a) (fun i => raised i n hints)
    | BWholePower hints a (Zneg n) => bind (bind (enclose a) (fun i => raised i n hints)) inverse
    | BPower e h e' h' a b =>
        bind (enclose a) (fun i => bind (enclose b) (fun j =>
          bind (logarithm e h i) (fun l => exponential e' h' (times j l))))
    end.

  Hypothesis given : forall n, encloses (List.nth n atoms 0) (nth_error ranges n).

  Lemma enclose_encloses t : encloses (unboxed t) (enclose t).
  Proof.
    induction t; cbn [unboxed enclose]; trivial.
    13: rewrite power_whole; destruct n; cbn [powerRZ].
    all: repeat (eapply bind_encloses; [match goal with H : _ |- _ => exact H end|]; intros).
    all: try apply some_encloses.
    all: auto using widen_encloses, inverse_encloses, magnitude_inside, times_inside,
      exponential_encloses, logarithm_encloses, square_root_encloses, raised_encloses.
    all: try solve [rewrite ?rational_Q2R; to_reals; by_cases].
    - eapply bind_encloses; [|intros i; apply inverse_encloses].
      eapply bind_encloses; [exact IHt|]. intros. now apply raised_encloses.
    - destruct (logarithm e h i) as [l|] eqn:E; [|discriminate].
      rewrite axiom_power_of_positive by eauto using logarithm_positive.
      apply exponential_encloses, times_inside; trivial. eapply logarithm_encloses; [exact H|exact E].
  Qed.
End Boxes.

Fixpoint within (atoms : list R) (ranges : list range) : Prop :=
  match ranges with
  | nil => True
  | i :: rest => rational (fst i) <= hd 0 atoms <= rational (snd i) /\ within (tl atoms) rest
  end.

Definition ordered (strict : bool) ranges a b : bool :=
  match enclose ranges a, enclose ranges b with
  | Some i, Some j => if strict then negb (Qle_bool (fst j) (snd i)) else Qle_bool (snd i) (fst j)
  | _, _ => false
  end.

Lemma interval strict ranges a b : ordered strict ranges a b = true ->
  forall atoms, within atoms ranges -> (if strict then Rlt else Rle) (unboxed atoms a) (unboxed atoms b).
Proof.
  unfold ordered. intros H atoms W.
  assert (G : forall n, encloses (List.nth n atoms 0) (nth_error ranges n)).
  { clear H. revert atoms W. induction ranges as [|i rest IH]; intros atoms W [|n]; try discriminate.
    all: destruct W as [A W]; rewrite !rational_Q2R in A.
    - apply some_encloses. now destruct atoms.
    - specialize (IH _ W n). destruct atoms; [destruct n|]; exact IH. }
  pose proof (enclose_encloses _ _ G a) as A. pose proof (enclose_encloses _ _ G b) as B.
  destruct (enclose ranges a), (enclose ranges b); try discriminate.
  specialize (A _ eq_refl). specialize (B _ eq_refl). clear G. destruct strict; to_reals; lra.
Qed.

Ltac by_computation := vm_cast_no_check (eq_refl true).
